package dev.quern.back.simd.emit;

import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Loop;
import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.MemoryEffects;
import dev.quern.back.simd.plan.RowTag;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Emits a function's control flow for one chunk. After each block, the earliest block that may have
 * lanes runs next, behind a test for any lane where that is not certain. A uniform branch with no
 * lanes waiting thus stays an ordinary branch. Masks and phis are variables, set along each edge.
 */
final class FunctionVectorizer {
    /**
     * Loops with at most this many iterations, and none inside, do not look for a request to stop.
     */
    private static final int SHORT_LOOP = 4096;

    /** A power of two. Most waits are for another group, and end sooner than this. */
    private static final int SPINS_A_TURN = 256;

    private final Vectorizer vectorizer;
    private final LaneAnalysis analysis;
    private final LinearOrder order;
    private final Divergence shapes;
    private final LaneBuilder lanes;
    private final Builder b;
    private final WideValues values;
    private final FaultExits faults;
    private final InstructionVectorizer instructions;
    private final Map<Block, Step> steps = new HashMap<>();
    private final Map<Inst, WideVariable> phis = new HashMap<>();
    private @Nullable EmittedVariable spins;
    private Value countedRow = Constant.i64(0);

    /** What is emitted for one scalar block. */
    private static final class Step {
        final Block body;

        /** The lanes that have arrived; null where another block's mask serves. */
        @Nullable EmittedVariable arrived;

        @Nullable Block guard;
        @Nullable Value mask;

        Step(Block body) {
            this.body = body;
        }
    }

    FunctionVectorizer(Vectorizer vectorizer, LaneAnalysis analysis, Function target) {
        this.vectorizer = vectorizer;
        this.analysis = analysis;
        order = analysis.order();
        shapes = analysis.shapes();
        b = new Builder(target.addBlock());
        Block start = target.addBlock();
        b.jump(start);
        b.moveToEnd(start);
        lanes = new LaneBuilder(b, vectorizer.variant.lanes());
        values = new WideValues(vectorizer.plan, analysis, lanes);

        faults = new FaultExits(vectorizer, lanes, analysis.fn().isKernel());
        instructions = new InstructionVectorizer(vectorizer, lanes, values, faults);
    }

    void run() {
        Value entryMask = instructions.receive();
        // Nested calls can run without bound even if every loop is short, so each call polls.
        if (!analysis.fn().isKernel()) faults.poll();
        if (vectorizer.yields) {
            spins = new EmittedVariable(b.function(), Type.I32);
            spins.clear(b);
        }
        for (Block block : order.blocks()) plan(block);
        b.jump(step(analysis.fn().entry()).body);
        for (Block block : order.blocks()) {
            Step step = step(block);
            if (step.guard != null) emitGuard(block, step, step.guard);
            b.moveToEnd(step.body);
            values.block = block;
            lanes.mask = maskOf(block, step, entryMask);
            step.mask = lanes.mask;
            if (step.arrived != null) step.arrived.clear(b);
            for (Inst inst : block) emit(inst);
        }
        instructions.finish();
    }

    private Value maskOf(Block block, Step step, Value entryMask) {
        if (analysis.masks().isFull(block)) return lanes.allLanes();
        if (step.arrived != null) return step.arrived.get(b);
        Block twin = analysis.masks().twin(block);
        return twin != null ? Objects.requireNonNull(step(twin).mask) : entryMask;
    }

    private void plan(Block block) {
        var step = new Step(lanes.newBlock());
        steps.put(block, step);
        for (Inst phi : block.phis())
            phis.put(phi, new WideVariable(lanes, phi.type(), shapes.of(phi)));
        if (analysis.masks().collects(block))
            step.arrived = new EmittedVariable(b.function(), lanes.vectorType(Type.I1));
    }

    private Step step(Block block) {
        return Objects.requireNonNull(steps.get(block));
    }

    private void emitGuard(Block block, Step step, Block guard) {
        EmittedVariable arrived = Objects.requireNonNull(step.arrived);
        Block skip = lanes.newBlock();
        b.moveToEnd(guard);
        b.branch(lanes.any(arrived.get(b)), step.body, skip);
        b.moveToEnd(skip);
        arrived.clear(b);
        goOn(shapes.waitingAt(block), null);
    }

    private void emit(Inst inst) {
        b.setLocation(inst.location());
        faults.row = RowTag.isCounted(inst) ? countedRow : Constant.i64(RowTag.of(inst));
        switch (inst.op()) {
            case PHI -> {
                WideVariable variable = Objects.requireNonNull(phis.get(inst));
                Wide value = variable.get();
                variable.clear();
                values.define(inst, value);
                if (RowTag.isCounted(inst)) countedRow = value.first();
            }
            case JUMP -> {
                if (needsPoll(inst.parent(), inst.block(0))) faults.poll();
                if (vectorizer.yields && repeatsWait(inst.parent(), inst.block(0))) yieldAtTimes();
                leave(inst.parent(), inst.block(0));
            }
            case BRANCH -> branch(inst);
            default -> instructions.emit(inst);
        }
    }

    private boolean needsPoll(Block block, Block target) {
        Loop loop = order.loops().of(target);
        if (loop == null || loop.header() != target) return false;
        // A loop that is known to end polls once, on entry, unless an outer one does.
        boolean ends = loop.latches().getFirst().terminator().has(Flags.PROVEN);
        if (!loop.contains(block)) return ends && loop.parent() == null;
        if (ends) return false;
        if (loop.children().isEmpty()
                && CountedLoop.maxIterations(loop, order.dominators()) <= SHORT_LOOP) return false;
        if (vectorizer.variant.hasOneChunk() || !alwaysWaits(loop, block)) return true;
        vectorizer.notePollAtBarriers();
        return false;
    }

    private boolean repeatsWait(Block block, Block target) {
        Loop loop = order.loops().of(target);
        if (loop == null
                || loop.header() != target
                || !loop.contains(block)
                || alwaysWaits(loop, block)) return false;
        var effects = new MemoryEffects();
        for (Block member : loop.blocks()) {
            for (Inst inst : member) {
                if (effects.listens(inst)) return true;
            }
        }
        return false;
    }

    private void yieldAtTimes() {
        Value count = b.op(Op.ADD, Objects.requireNonNull(spins).get(b), 1);
        spins.set(b, count);
        Block yielding = lanes.newBlock();
        Block next = lanes.newBlock();
        b.branch(b.compare(Comparison.NE, b.op(Op.AND, count, SPINS_A_TURN - 1), 0), next, yielding)
                .setFlags(Flags.LIKELY);
        b.moveToEnd(yielding);
        b.emit(Op.BARRIER, Type.VOID, Barriers.YIELD);
        b.jump(next);
        b.moveToEnd(next);
    }

    /** Whether every iteration of a loop passes a barrier on its way to the latch. */
    private boolean alwaysWaits(Loop loop, Block latch) {
        for (Block block = latch;
                block != null && loop.contains(block);
                block = order.dominators().parent(block)) {
            for (Inst inst : block) {
                if (inst.is(Op.BARRIER)) return true;
            }
        }
        return false;
    }

    private void branch(Inst branch) {
        Block block = branch.parent();
        if (branch.block(0) == branch.block(1)) {
            leave(block, branch.block(0));
        } else if (shapes.splits(block)) {
            Value condition = lanes.vector(values.get(branch.operand(0)));
            takeEdge(block, branch.block(0), lanes.where(condition));
            takeEdge(block, branch.block(1), lanes.where(b.not(condition)));
            goOn(shapes.candidates(block, block.successors()), null);
        } else {
            Value condition = values.get(branch.operand(0)).first();
            if (branch.has(Flags.WHOLE) && !lanes.isFull())
                condition = b.and(condition, lanes.all(lanes.mask));
            Inst copy = b.branch(condition, lanes.newBlock(), lanes.newBlock());
            copy.setFlags(branch.flags() & Flags.LIKELY);
            for (int i = 0; i < 2; i++) {
                b.moveToEnd(copy.block(i));
                leave(block, branch.block(i));
            }
        }
    }

    /** Sends all of a block's lanes to one target. */
    private void leave(Block block, Block target) {
        takeEdge(block, target, lanes.mask);
        goOn(shapes.candidates(block, List.of(target)), target);
    }

    private void takeEdge(Block block, Block target, Value mask) {
        boolean joinsOthers = shapes.waitingAt(block).get(order.position(target));
        for (Inst phi : target.phis())
            Objects.requireNonNull(phis.get(phi))
                    .set(values.get(phi.incoming(block)), joinsOthers ? mask : null);
        EmittedVariable arrived = step(target).arrived;
        if (arrived != null) arrived.set(b, joinsOthers ? b.or(arrived.get(b), mask) : mask);
    }

    /** Jumps to the earliest candidate. {@code certain}, if given, is known to have lanes. */
    private void goOn(BitSet candidates, @Nullable Block certain) {
        Block next = order.blocks().get(candidates.nextSetBit(0));
        Step step = step(next);
        boolean direct = next == certain || step.arrived == null;
        if (!direct && step.guard == null) step.guard = lanes.newBlock();
        b.jump(direct ? step.body : Objects.requireNonNull(step.guard));
    }
}
