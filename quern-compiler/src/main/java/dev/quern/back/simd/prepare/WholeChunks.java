package dev.quern.back.simd.prepare;

import dev.quern.analysis.Loop;
import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.ChunkRanges;
import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.LaneAnalyses;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.WholeTest;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.scalar.RemoveDeadCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Copies code that a bound on an id guards, for the chunks that pass the bound whole. The copy runs
 * without a mask. A loop such as {@code for (i = id; i < n; i += size)} runs its copy while all
 * lanes go on, and then the original for the rest.
 */
public final class WholeChunks {
    /** The most instructions that are copied in a kernel, since each costs compile time. */
    private static final int BUDGET = 400;

    /** In longer code, masks are a small part of the work. */
    private static final int LARGEST_COPY = 200;

    private final Function fn;
    private final Variant variant;
    private final LaneAnalyses analyses;
    private final Consumer<Cloner> onCopy;
    private int room = BUDGET;

    /** {@code onCopy} is told of each copy that is made. */
    public WholeChunks(
            Function fn, Variant variant, LaneAnalyses analyses, Consumer<Cloner> onCopy) {
        this.fn = fn;
        this.variant = variant;
        this.analyses = analyses;
        this.onCopy = onCopy;
    }

    /** Says whether anything was copied. */
    public boolean run() {
        boolean changed = apply(loopCopies(analyses.ofKernel(fn)));
        return apply(guardCopies(analyses.ofKernel(fn))) || changed;
    }

    /** Copies are chosen before any is made, since the analysis does not follow edits. */
    private boolean apply(List<Runnable> copies) {
        if (copies.isEmpty()) return false;
        copies.forEach(Runnable::run);
        new RemoveDeadCode().run(fn);
        analyses.clear();
        return true;
    }

    private List<Runnable> loopCopies(LaneAnalysis analysis) {
        var copies = new ArrayList<Runnable>();
        for (Loop loop : analysis.order().loops().innerFirst()) {
            Block header = loop.header();
            FirstIteration first = FirstIteration.of(loop, analysis.order().dominators());
            if (!loop.children().isEmpty()
                    || first == null
                    || !first.leavesByHeader()
                    || !onlyComputes(header)) continue;
            boolean stays = loop.contains(header.terminator().block(0));
            WholeTest test = testFor(analysis, header, stays, loop.blocks());
            if (test != null) copies.add(() -> copyLoop(loop, test, stays));
        }
        return copies;
    }

    /** The original's header runs again where the copy's has failed. */
    private static boolean onlyComputes(Block header) {
        for (Inst inst : header) {
            if (inst.hasEffects() && !inst.op().isTerminator()) return false;
        }
        return true;
    }

    private List<Runnable> guardCopies(LaneAnalysis analysis) {
        var copies = new ArrayList<Runnable>();
        LinearOrder order = analysis.order();
        for (Block block : order.blocks()) {
            Inst branch = block.terminator();
            if (!analysis.shapes().splits(block) || !analysis.shapes().waitingAt(block).isEmpty())
                continue;
            Loop loop = order.loops().of(block);
            if (block.successors().stream().anyMatch(next -> order.loops().of(next) != loop))
                continue;
            List<Block> onTrue = bodyAt(order, branch.block(0));
            List<Block> onFalse = bodyAt(order, branch.block(1));
            boolean holds = sizeOf(onTrue) >= sizeOf(onFalse);
            List<Block> body = holds ? onTrue : onFalse;
            if (loop != null && !body.stream().allMatch(loop::contains)) continue;
            WholeTest test = testFor(analysis, block, holds, body);
            if (test != null) copies.add(() -> copyBody(body, test, holds));
        }
        return copies;
    }

    /** The blocks that only the edge to {@code start} leads to. */
    private static List<Block> bodyAt(LinearOrder order, Block start) {
        var body = new ArrayList<Block>();
        if (start.hasOnePredecessor()) body.add(start);
        for (int i = 0; i < body.size(); i++) body.addAll(order.dominators().children(body.get(i)));
        return body;
    }

    private static int sizeOf(List<Block> blocks) {
        int size = 0;
        for (Block block : blocks) {
            for (Inst _ : block) size++;
        }
        return size;
    }

    /** The test for a copy of these blocks, if that pays and is in the budget. */
    private @Nullable WholeTest testFor(
            LaneAnalysis analysis, Block guard, boolean holds, List<Block> body) {
        Divergence shapes = analysis.shapes();
        Inst branch = guard.terminator();
        var test = new WholeTest(shapes, guard, variant.lanes());
        int size = sizeOf(body);
        if (!shapes.splits(guard)
                || size > Math.min(room, LARGEST_COPY)
                || !test.exists(branch.operand(0), holds)) return null;
        boolean pays = false;
        for (Block block : body) {
            for (Inst inst : block) {
                // Chunks that ran different copies would wait at different barriers.
                if (inst.is(Op.BARRIER) || inst.is(Op.RET)) return null;
                pays |=
                        Pointee.isAccess(inst)
                                && !shapes.at(Pointee.of(inst).offset(), block).isUniform();
            }
        }
        if (!pays
                || test.isHopeless(
                        branch.operand(0),
                        new Ranges(fn, new ChunkRanges(variant)),
                        branch.block(holds ? 0 : 1))) return null;
        room -= size;
        return test;
    }

    private void copyLoop(Loop loop, WholeTest test, boolean stays) {
        Block header = loop.header();
        Block entry = loop.entries().getFirst();
        var cloner = new Cloner(fn);
        cloner.copyBlocks(loop.blocks());
        onCopy.accept(cloner);
        Block twin = cloner.copyOf(header);
        Block rest = fn.addBlock();
        new Builder(rest).jump(header);
        for (Inst phi : header.phis()) phi.setOperand(phi.indexOf(entry), cloner.copyOf(phi));
        header.replacePhiSource(entry, rest);
        entry.terminator().replaceBlock(header, twin);
        Inst branch = twin.terminator();
        Builder b = Builder.before(branch);
        Value whole = test.emit(b, header.terminator().operand(0), stays, cloner);
        b.branch(whole, branch.block(stays ? 0 : 1), rest).setFlags(Flags.WHOLE | Flags.LIKELY);
        branch.erase();
    }

    private void copyBody(List<Block> body, WholeTest test, boolean holds) {
        Inst branch = test.at().terminator();
        Block guard = branch.parent();
        Block general = guard.splitAt(branch);
        var cloner = new Cloner(fn);
        cloner.map(general, guard);
        cloner.copyBlocks(body);
        onCopy.accept(cloner);
        var members = new HashSet<>(body);
        for (Block block : body) {
            for (Block next : new LinkedHashSet<>(block.successors())) {
                if (members.contains(next)) continue;
                for (Inst phi : next.phis())
                    phi.add(cloner.copyOf(phi.incoming(block)), cloner.copyOf(block));
            }
        }
        var b = new Builder(guard);
        b.setLocation(branch.location());
        b.branch(
                        test.emit(b, branch.operand(0), holds, cloner),
                        cloner.copyOf(body.getFirst()),
                        general)
                .setFlags(Flags.WHOLE | Flags.LIKELY);
    }
}
