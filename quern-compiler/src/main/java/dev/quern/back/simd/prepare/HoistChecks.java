package dev.quern.back.simd.prepare;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.RowTag;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Tests the first and the last access of a counted inner loop ahead of it. If they are in bounds,
 * the loop runs without their checks and without a poll; with one lane, LLVM can then vectorize it.
 * If not, a copy runs that has kept its checks, and that fails or recovers as the source would.
 *
 * <p>The loop gets new counters for its iterations and its offsets, so it touches what was tested
 * however the old ones wrap. Buffers are below 2 GiB, where an index that wraps leads out of
 * bounds.
 *
 * @param lanes the function's analysis; null if it runs with one lane
 * @param width the registers that a vector of floats takes
 * @param panels the loads that a loop reads from a panel, which needs the same copy to fall back on
 * @param onCopy is told of each loop that is copied
 */
public record HoistChecks(
        @Nullable LaneAnalysis lanes, int width, Panels panels, Consumer<Cloner> onCopy) {
    /** No buffer is this large, and no product of two smaller numbers overflows. */
    private static final long LARGE = 1L << 31;

    /** The most iterations without a poll, where strides may be 0 and so bound nothing. */
    private static final long MOST_UNWATCHED = 1 << 20;

    /** A loop with more instructions keeps polling for a stop request, since it may run long. */
    private static final int LARGEST_UNWATCHED = 200;

    /** This many operations on vector registers hide a check, which uses other units. */
    private static final int HIDES_A_CHECK = 4;

    /** The tests cost as much as the checks of this many iterations. */
    private static final int FEW_ITERATIONS = 4;

    /** A loop, and the accesses that each iteration makes, a stride on from the last. */
    private record Walks(
            Loop loop, FirstIteration first, List<Inst> accesses, List<Inst> packed, int size) {}

    /**
     * Accesses at constant distances from a leader, which the tests of two of them cover.
     *
     * @param address the leader's, as it was
     */
    private record Span(
            Inst leader, Value address, Affine form, Value stride, Map<Inst, Long> distances) {
        boolean takes(Inst access, Affine other, Value otherStride) {
            return access.op() == leader.op()
                    && access.accessType().equals(leader.accessType())
                    && Pointee.of(access).origin().equals(Pointee.of(leader).origin())
                    && otherStride.equals(stride)
                    && form.isLike(other)
                    && !form.mayWrapFrom(other)
                    && !other.mayWrapFrom(form);
        }

        List<Inst> extremes() {
            Inst lowest =
                    Collections.min(distances.entrySet(), Map.Entry.comparingByValue()).getKey();
            Inst highest =
                    Collections.max(distances.entrySet(), Map.Entry.comparingByValue()).getKey();
            return lowest == highest ? List.of(lowest) : List.of(lowest, highest);
        }

        /** Where a member is in the first iteration, or when the span has moved on so far. */
        Value pointer(Builder b, FirstIteration first, Inst member, @Nullable Value travelled) {
            var start = (Inst) first.valueOf(address);
            Value offset =
                    travelled == null ? start.operand(1) : b.add(start.operand(1), travelled);
            long distance = Objects.requireNonNull(distances.get(member));
            return b.ptrAdd(
                    start.operand(0), distance == 0 ? offset : b.op(Op.ADD, offset, distance));
        }
    }

    /** Says whether any loop changed. */
    public boolean run(Function fn) {
        var dominators = lanes == null ? new Dominators(fn) : lanes.order().dominators();
        // The analysis does not follow edits, so all is decided first.
        var chosen = new ArrayList<Walks>();
        for (Loop loop : new Loops(fn, dominators).innerFirst()) {
            Walks walks = loop.children().isEmpty() ? walksOf(loop, dominators) : null;
            if (walks != null) chosen.add(walks);
        }
        for (Walks walks : chosen) hoist(walks);
        return !chosen.isEmpty();
    }

    private @Nullable Walks walksOf(Loop loop, Dominators dominators) {
        FirstIteration first = FirstIteration.of(loop, dominators);
        if (first == null || !first.leavesByHeader() || !first.knowsEntry()) return null;
        CountedLoop counted = CountedLoop.of(loop);
        if (counted == null
                || !isUniform(counted.bound(), loop)
                || !isUniform(counted.counter().start(), loop)) return null;
        var accesses = new ArrayList<Inst>();
        var packed = new ArrayList<Inst>();
        int size = 0;
        int vectorWork = 0;
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                // Work-items that ran different copies would wait at different barriers.
                if (inst.op() == Op.BARRIER) return null;
                if (block != loop.header() && first.alwaysRuns(block)) {
                    if (packs(inst, loop, first)) packed.add(inst);
                    else if (walks(inst, loop, first)) accesses.add(inst);
                }
                size++;
                vectorWork += vectorWork(inst);
            }
        }
        boolean pays =
                lanes == null
                        ? !accesses.isEmpty()
                        : accesses.size() * HIDES_A_CHECK > vectorWork
                                && size <= 2 * LARGEST_UNWATCHED
                                && CountedLoop.maxIterations(loop, dominators) > FEW_ITERATIONS;
        return pays || !packed.isEmpty() ? new Walks(loop, first, accesses, packed, size) : null;
    }

    private int vectorWork(Inst inst) {
        if (lanes == null || inst.op() == Op.PHI || inst.op() == Op.EXTRACT) return 0;
        if (AccessPatterns.isScattered(inst, lanes)) return 2 * HIDES_A_CHECK * width;
        Value result = inst.op() == Op.STORE ? inst.operand(1) : inst;
        return result.type().isVoid() || lanes.shapes().of(result).isLinear() ? 0 : width;
    }

    private boolean packs(Inst inst, Loop loop, FirstIteration first) {
        return panels.takes(inst)
                && first.knows(inst.operand(0))
                && Strides.exist(Pointee.of(inst).offset(), loop, _ -> true);
    }

    private boolean walks(Inst inst, Loop loop, FirstIteration first) {
        if ((inst.op() != Op.LOAD && inst.op() != Op.STORE)
                || (inst.flags() & (Flags.ATOMIC | Flags.PROVEN)) != 0
                || RowTag.isCounted(inst)
                || !inst.operand(0).is(Op.PTRADD)) return false;
        Pointee address = Pointee.of(inst);
        return !loop.defines(address.origin())
                && !(address.origin().type() instanceof Type.Image)
                && first.knows(inst.operand(0))
                && oneTestServesAllLanes(inst, loop)
                && Strides.exist(address.offset(), loop, value -> isUniform(value, loop));
    }

    private boolean oneTestServesAllLanes(Inst access, Loop loop) {
        if (lanes == null) return true;
        Pointee address = Pointee.of(access);
        Shape shape = lanes.shapes().at(address.offset(), access.parent());
        AddressSpace space = lanes.rules().spaceOf(access.operand(0));
        if (space == AddressSpace.PRIVATE)
            return address.origin().is(Op.ALLOCA) && shape.isUniform();
        return space != AddressSpace.GENERIC
                && isUniform(address.origin(), loop)
                && shape.isClose();
    }

    private boolean isUniform(Value value, Loop loop) {
        return lanes == null || lanes.shapes().at(value, loop.header()).isUniform();
    }

    private void hoist(Walks walks) {
        Loop loop = walks.loop();
        FirstIteration first = walks.first();
        CountedLoop counted = Objects.requireNonNull(CountedLoop.of(loop));
        Value entered = first.entered();
        Builder b = first.ahead();
        Value last = counted.lastIteration(b, counted.counter().start());
        var strides = new Strides(loop, b);
        List<Span> spans = spansOf(walks.accesses(), strides);

        Value inside =
                b.and(entered, b.compare(Comparison.ULT, last, mostIterations(walks, spans)));
        inside = b.and(inside, areSmall(b, strides, spans));
        inside = b.and(inside, endsFit(b, walks, spans, last));
        Value iterations = b.op(Op.ADD, last, 1);
        onCopy.accept(first.copyUnless(inside));
        if (!walks.packed().isEmpty()) panels.pack(first, walks.packed(), iterations);
        dropChecks(walks, spans, iterations);
    }

    /** Whether the strides were found without overflow, and can be multiplied by a count. */
    private static Value areSmall(Builder b, Strides strides, List<Span> spans) {
        Value all = Constant.TRUE;
        var multiplied = new LinkedHashSet<>(strides.factors());
        for (Span span : spans) multiplied.add(span.stride());
        for (Value each : multiplied) {
            if (!(each instanceof Constant.Scalar known
                    && known.bits() >= 0
                    && known.bits() < LARGE))
                all = b.and(all, b.compare(Comparison.ULT, b.op(Op.ADD, each, LARGE), 2 * LARGE));
        }
        return all;
    }

    private static Value endsFit(Builder b, Walks walks, List<Span> spans, Value last) {
        FirstIteration first = walks.first();
        Value all = Constant.TRUE;
        Map<Value, Value> atEnd = first.phisAt(b, last);
        for (Span span : spans) {
            Value travelled = b.mul(last, span.stride());
            for (Inst access : span.extremes()) {
                all = b.and(all, fits(b, access, span.pointer(b, first, access, null)));
                all = b.and(all, fits(b, access, span.pointer(b, first, access, travelled)));
                if (mayWrapUnseen(access, walks.loop()))
                    all = b.and(all, fits(b, access, first.valueOf(access.operand(0), b, atEnd)));
            }
        }
        return all;
    }

    private static List<Span> spansOf(List<Inst> accesses, Strides strides) {
        var spans = new ArrayList<Span>();
        for (Inst access : accesses) {
            Value offset = Pointee.of(access).offset();
            Value stride = strides.of(offset);
            Affine form = Affine.of(offset, _ -> true);
            Span span =
                    spans.stream()
                            .filter(each -> each.takes(access, form, stride))
                            .findFirst()
                            .orElse(null);
            if (span == null) {
                span = new Span(access, access.operand(0), form, stride, new LinkedHashMap<>());
                spans.add(span);
            }
            span.distances().put(access, form.constant() - span.form().constant());
        }
        return spans;
    }

    private long mostIterations(Walks walks, List<Span> spans) {
        if (!walks.packed().isEmpty()) return panels.capacity();
        boolean moves =
                spans.stream()
                        .map(Span::stride)
                        .anyMatch(each -> each instanceof Constant && !Constant.matches(each, 0));
        return moves ? LARGE : MOST_UNWATCHED;
    }

    /**
     * Whether the true last offset needs a test, as well as the one that the stride leads to. If an
     * index wraps on the way, the two are too far apart to both fit.
     */
    private static boolean mayWrapUnseen(Inst access, Loop loop) {
        return !Affine.of(Pointee.of(access).offset(), loop::defines).showsWraps();
    }

    private static void dropChecks(Walks walks, List<Span> spans, Value iterations) {
        FirstIteration first = walks.first();
        var counters = new HashMap<Value, Value>();
        for (Span span : spans) {
            Value travelled = counters.computeIfAbsent(span.stride(), first::count);
            for (Inst access : span.distances().keySet()) {
                access.setOperand(
                        0, span.pointer(Builder.before(access), first, access, travelled));
                access.setFlags(access.flags() | Flags.PROVEN);
            }
        }
        Loop loop = walks.loop();
        Inst branch = loop.header().terminator();
        Comparison relation = loop.contains(branch.block(0)) ? Comparison.NE : Comparison.EQ;
        branch.setOperand(
                0,
                Builder.before(branch).compare(relation, first.count(Constant.i64(1)), iterations));
        if (walks.size() <= LARGEST_UNWATCHED) first.latch().terminator().setFlags(Flags.PROVEN);
    }

    /** Whether an access would be in bounds at this pointer, in every lane. */
    private static Value fits(Builder b, Inst access, Value pointer) {
        Type type = access.accessType();
        Type element = Type.integer(Byte.SIZE * type.element().storeSize(64));
        Inst probe = b.load(element.withLanes(type.lanes()), pointer, access.alignment());
        Pointee.onlyProbe(probe, access.op() == Op.STORE);
        return b.compare(Comparison.NE, b.lane(probe, 0), 0);
    }
}
