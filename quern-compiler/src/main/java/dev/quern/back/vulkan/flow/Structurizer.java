package dev.quern.back.vulkan.flow;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.flow.FixIrreducible;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Rebuilds a reducible function as nested selections and loops.
 *
 * <p>Code is appended at an {@link OpenEnd}, which holds the pending edges: those whose targets are
 * not placed yet. A block is placed once one end holds all its forward edges. If that end has other
 * targets too, the block is guarded by a test of the end's selector:
 *
 * <pre>
 *     a             a
 *    / \            if (..) { b; if (..) { c; to = e } else to = d } else to = d
 *   b - d           if (to == d) d
 *   |   |           e
 *   c - e
 * </pre>
 *
 * <p>No block is copied, and each runs only after the paths to it have merged. So work-items that
 * reached a barrier or a sub-group operation together still do. No loop is added either, and
 * control flow that already nests gets no selector. A loop's only back edge is at the end of its
 * body, which drivers handle better than a jump from the middle.
 */
public final class Structurizer {
    /** Past this depth blocks follow one another under tests. SPIR-V allows 1023 levels. */
    private static final int MAX_DEPTH = 120;

    /**
     * Each exit of a loop may need values of its own carried past all the others. So past this
     * many, the code that only one exit leads to runs inside the loop, ahead of its break.
     */
    private static final int MANY_EXITS = 8;

    /** A loop that is being emitted, with the ends that leave it. */
    private record OpenLoop(Loop loop, boolean keepsTails, List<OpenEnd> breaks) {}

    private final Function fn;
    private final Map<Block, Value> falseExits;
    private final Dominators old;
    private final Loops loops;
    private final int[] forwardEdges;
    private final BitSet tails = new BitSet();
    private final List<Block> order = new ArrayList<>();
    private final Map<Block, Construct> constructs = new HashMap<>();
    private final Map<Block, Integer> loopFlags = new HashMap<>();
    private @Nullable OpenLoop current;
    private int depth;

    private Structurizer(Function fn, Map<Block, Value> falseExits) {
        this.falseExits = falseExits;
        this.fn = fn;
        old = new Dominators(fn);
        loops = new Loops(fn, old);
        forwardEdges = new int[fn.blockLimit()];
        for (Block block : old.order()) {
            tails.set(block.id(), isTail(block));
            for (Block target : block.successors()) {
                if (old.position(target) > old.position(block)) forwardEdges[target.id()]++;
                else loopFlags.merge(target, block.terminator().flags(), (a, b) -> a | b);
            }
        }
    }

    /**
     * Structures a function, and returns the constructs by their first blocks. The blocks end up in
     * an order that SPIR-V accepts. An unreachable merge block holds only a terminator.
     *
     * @param falseExits by a loop's header, a false condition on which the loop is first to break
     */
    public static Map<Block, Construct> run(Function fn, Map<Block, Value> falseExits) {
        new FixIrreducible().run(fn);
        var structurizer = new Structurizer(fn, falseExits);
        structurizer.rebuild();
        RepairDominance.run(fn);
        return structurizer.constructs;
    }

    private void rebuild() {
        int firstNew = fn.blockLimit();
        extend(enter(place(fn.addBlock()), new OpenEnd.Target(fn.entry(), 0, List.of())));
        var placed = new BitSet();
        for (Block block : order) placed.set(block.id());
        fn.removeBlocks(block -> block.id() < firstNew || !placed.get(block.id()));
        fn.reorderBlocks(order);
    }

    private Block place(Block block) {
        order.add(block);
        return block;
    }

    /** Places all that can be placed from an end. Null stands for an end that nothing reaches. */
    private @Nullable OpenEnd extend(@Nullable OpenEnd start) {
        OpenEnd end = start;
        while (end != null) {
            OpenEnd.Target next = nextReady(end);
            if (next == null) break;
            end = end.targets().size() == 1 ? enter(end.block(), next) : guard(end, next);
        }
        return end;
    }

    private OpenEnd.@Nullable Target nextReady(OpenEnd end) {
        OpenEnd.Target ready = null;
        for (OpenEnd.Target target : end.targets().values()) {
            if (leavesLoop(target.block())) return target;
            if (current != null && target.block() == current.loop().header()) continue;
            if (ready == null && target.edges() == forwardEdges[target.block().id()])
                ready = target;
        }
        return ready;
    }

    private boolean leavesLoop(Block target) {
        if (current == null || current.loop().contains(target)) return false;
        return !current.keepsTails() || !tails.get(target.id());
    }

    private static boolean isTail(Block block) {
        if (!block.hasOnePredecessor()) return false;
        for (Inst inst : block) {
            if (inst.isConvergent()) return false;
        }
        return true;
    }

    private @Nullable OpenEnd enter(Block at, OpenEnd.Target target) {
        Block block = target.block();
        if (current != null && leavesLoop(block)) {
            current.breaks().add(OpenEnd.toward(at, old.position(block), target));
            return null;
        }
        Loop loop = loops.of(block);
        if (loop != null && loop.header() == block) return enterLoop(at, loop, target.inputs());
        return move(block, at, target.inputs());
    }

    /**
     * Moves an old block's code to {@code at}. Its phis stay, to give the inputs of later edges.
     */
    private @Nullable OpenEnd move(Block block, Block at, List<? extends Value> inputs) {
        List<Inst> phis = block.phis();
        for (int i = 0; i < phis.size(); i++) phis.get(i).replaceUsesWith(inputs.get(i));
        List<Block> successors = block.successors();
        Inst terminator = block.terminator();
        for (Inst inst : block) {
            if (inst.op() == Op.PHI) continue;
            inst.detach();
            at.insert(inst, null);
        }
        if (successors.isEmpty()) return null;
        if (successors.size() == 1) {
            terminator.erase();
            return edge(block, successors.getFirst(), at);
        }
        var arms = new ArrayList<OpenEnd>();
        for (Block successor : successors) {
            Block arm = fn.addBlock();
            terminator.replaceBlock(successor, arm);
            arms.add(edge(block, successor, arm));
        }
        return select(at, arms);
    }

    private OpenEnd edge(Block source, Block target, Block at) {
        var inputs = new ArrayList<Value>();
        for (Inst phi : target.phis()) inputs.add(phi.incoming(source));
        return OpenEnd.toward(at, old.position(target), new OpenEnd.Target(target, 1, inputs));
    }

    private @Nullable OpenEnd select(Block header, List<OpenEnd> arms) {
        // If the others leave, the last arm follows the selection, which keeps `if (x) break` flat.
        arms.sort(Comparator.comparingInt(this::staysRank));
        var ends = new ArrayList<OpenEnd>();
        OpenEnd skipped = null;
        depth++;
        for (OpenEnd arm : arms) {
            boolean follows = arm == arms.getLast() && ends.isEmpty() && skipped == null;
            boolean waits = depth > MAX_DEPTH || nextReady(arm) == null;
            if (follows || (waits && skipped == null)) {
                skipped = arm;
                continue;
            }
            place(arm.block());
            OpenEnd end = waits ? arm : extend(arm);
            if (end != null) ends.add(end);
        }
        depth--;
        return merge(header, ends, skipped);
    }

    private int staysRank(OpenEnd arm) {
        Block target = arm.first().block();

        if (current != null && !current.loop().contains(target)) return 0;
        // The current loop's header has no terminator: its code has been moved already.
        boolean returns = target.isTerminated() && target.terminator().blockCount() == 0;
        return returns && forwardEdges[target.id()] == 1 ? 1 : 2;
    }

    /** Closes a selection. The block of the arm that is {@code skipped} becomes the merge block. */
    private @Nullable OpenEnd merge(Block header, List<OpenEnd> ends, @Nullable OpenEnd skipped) {
        Block merge = place(skipped == null ? fn.addBlock() : skipped.block());
        constructs.put(header, new Construct(merge, null, 0));
        for (OpenEnd end : ends) new Builder(end.block()).jump(merge);
        if (skipped != null) ends.add(skipped.at(header));
        return OpenEnd.join(ends, merge);
    }

    private @Nullable OpenEnd guard(OpenEnd end, OpenEnd.Target target) {
        int position = old.position(target.block());
        Block taken = place(fn.addBlock());
        Block skip = fn.addBlock();
        var b = new Builder(end.block());
        b.branch(b.compare(Comparison.EQ, end.selector(), position), taken, skip);
        SortedMap<Integer, OpenEnd.Target> others = end.targets();
        others.remove(position);
        Value selector = others.size() == 1 ? Constant.i32(others.firstKey()) : end.selector();

        depth++;
        OpenEnd after = enter(taken, target);
        if (depth <= MAX_DEPTH) after = extend(after);
        depth--;
        var ends = new ArrayList<OpenEnd>();
        if (after != null) ends.add(after);
        return merge(end.block(), ends, new OpenEnd(skip, others, selector));
    }

    private @Nullable OpenEnd enterLoop(Block at, Loop loop, List<Value> inputs) {
        Block header = place(fn.addBlock());
        new Builder(at).jump(header);
        var phis = new ArrayList<Inst>();
        for (Inst original : loop.header().phis()) {
            Inst phi = Builder.phi(header, original.type());
            phi.setName(original.name());
            phi.add(inputs.get(phis.size()), at);
            phis.add(phi);
        }
        Block body = place(fn.addBlock());
        new Builder(header).jump(body);

        OpenLoop outer = current;
        var open = new OpenLoop(loop, loop.exits().size() > MANY_EXITS, new ArrayList<>());
        current = open;
        depth++;
        List<Inst> seen = phis;
        Value never = falseExits.get(loop.header());
        if (never != null) {
            Block test = body;
            body = addFalseExit(test, never, open);
            // The header's phis are copied after the exit, so that they too need a phi to leave the
            // loop.
            seen = new ArrayList<>();
            for (Inst phi : phis) {
                seen.add(Builder.phi(body, phi.type()));
                seen.getLast().add(phi, test);
            }
        }
        // All else inside has been placed or has left, so this end only leads to the header.
        OpenEnd round = Objects.requireNonNull(extend(move(loop.header(), body, seen)));
        depth--;
        current = outer;

        OpenEnd latch = gather(List.of(round));
        new Builder(latch.block()).jump(header);
        List<Value> again = latch.first().inputs();
        for (int i = 0; i < phis.size(); i++) phis.get(i).add(again.get(i), latch.block());
        OpenEnd exit = open.breaks().isEmpty() ? null : gather(open.breaks());
        Block merge = exit != null ? exit.block() : place(fn.addBlock());
        if (exit == null || exit.targets().isEmpty()) {
            new Builder(merge).unreachable();
            exit = null;
        }
        constructs.put(
                header,
                new Construct(merge, latch.block(), loopFlags.getOrDefault(loop.header(), 0)));
        return exit;
    }

    /** Returns the block that the loop goes on in. */
    private Block addFalseExit(Block test, Value never, OpenLoop open) {
        Block exit = place(fn.addBlock());
        Block rest = place(fn.addBlock());
        new Builder(test).branch(never, exit, rest);
        constructs.put(test, new Construct(rest, null, 0));
        open.breaks().add(new OpenEnd(exit, new TreeMap<>(), Constant.undefined(Type.I32)));
        return rest;
    }

    private OpenEnd gather(List<OpenEnd> ends) {
        Block block = place(fn.addBlock());
        for (OpenEnd end : ends) new Builder(end.block()).jump(block);
        return OpenEnd.join(ends, block);
    }
}
