package dev.quern.back.simd.emit;

import dev.quern.analysis.Loop;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Splits large functions into parts. LLVM's register allocator takes time in proportion to blocks
 * times live values, and so do several of its other passes; on parts of a bounded size, its time
 * grows in proportion to the kernel.
 */
public final class SplitLargeFunctions implements Pass {
    /** A call for so much code costs next to nothing, and LLVM is still nearly linear. */
    private static final int LARGEST = 8000;

    private static final int BLOCK_WEIGHT = 8;

    @Override
    public boolean run(Module module) {
        boolean changed = false;
        for (Function fn : module.functions()) {
            if (weight(fn.blocks()) <= LARGEST) continue;
            new Outlining(fn, parts(fn)).run();
            changed = true;
        }
        return changed;
    }

    /**
     * A module's definitions in units of about one part's worth of code, which LLVM can compile
     * apart. The first has the entry point, and all that may be inlined.
     */
    public static List<List<Function>> units(Module module) {
        var units = new ArrayList<List<Function>>();
        units.add(new ArrayList<>());
        int weight = 0;
        for (Function fn : module.definitions()) {
            boolean isFree = fn.has(Function.Trait.NO_INLINE);
            if (isFree && weight > LARGEST * 3 / 4) {
                units.add(new ArrayList<>());
                weight = 0;
            }
            (isFree ? units.getLast() : units.getFirst()).add(fn);
            weight += weight(fn.blocks());
        }
        return units;
    }

    /** Roughly how much work these blocks are for LLVM. */
    private static int weight(List<Block> blocks) {
        int weight = 0;
        for (Block block : blocks) {
            weight += BLOCK_WEIGHT;
            for (Inst _ : block) weight++;
        }
        return weight;
    }

    /** Cuts the blocks, in their order, into runs. A loop that fits one part stays whole. */
    private static List<List<Block>> parts(Function fn) {
        var order = new LinearOrder(fn);
        var parts = new ArrayList<List<Block>>();
        int room = 0;
        for (Block block : order.blocks()) {
            if (isSideExit(block)) continue;
            List<Block> own = withSideExits(List.of(block));
            int weight = weight(own);
            Loop loop = order.loops().of(block);
            int needed =
                    loop != null && loop.header() == block
                            ? weight(withSideExits(loop.blocks()))
                            : weight;
            if ((needed <= LARGEST ? needed : weight) > room) {
                parts.add(new ArrayList<>());
                room = LARGEST;
            }
            parts.getLast().addAll(own);
            room -= weight;
        }
        return parts;
    }

    /** Such a block reports a fault. It comes late in the order, but belongs with its check. */
    private static boolean isSideExit(Block block) {
        if (!block.hasOnePredecessor() || block.terminator().blockCount() > 1) return false;
        Inst check = block.predecessors().getFirst().terminator();
        return check.op() == Op.BRANCH && check.has(Flags.LIKELY) && check.block(1) == block;
    }

    private static List<Block> withSideExits(List<Block> blocks) {
        var all = new LinkedHashSet<>(blocks);
        for (Block block : blocks) {
            for (Block successor : block.successors()) {
                if (isSideExit(successor)) all.add(successor);
            }
        }
        return new ArrayList<>(all);
    }
}
