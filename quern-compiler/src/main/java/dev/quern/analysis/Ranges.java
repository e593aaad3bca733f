package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the range and the known bits of an integer, or of every lane of a vector. {@link #of} is
 * cheap and holds anywhere. {@link #at} also follows phis and uses the branches that lead to a use.
 * Neither trusts {@code nsw}, since Quern's devices wrap. To {@link #at}, a pointer is its offset
 * from whatever {@link Known} gives a range for, which means something only if it has one origin.
 */
public final class Ranges {
    // How far back a query looks, and at how many instructions in all.
    private static final int BIT_DEPTH = 4;
    private static final int BIT_STEPS = 8;
    private static final int QUICK_DEPTH = 8;
    private static final int QUICK_STEPS = 48;
    private static final int DEPTH = 16;
    private static final int STEPS = 400;
    private static final int MOST_BRANCHES = 32;

    /** Gives the ranges of the values that come from a launch, and null for any other. */
    public interface Known {
        @Nullable IntRange of(Inst inst);

        /** The range of a parameter or a global variable's pointer, or null. */
        default @Nullable IntRange ofInput(Value input) {
            return null;
        }

        /** Whether a loop may be left before its own test says so, as after a fault. */
        default boolean cutsLoopsShort() {
            return false;
        }
    }

    /**
     * What is known of a launch.
     *
     * @param largestId no work-item function gives more, as an unsigned integer
     * @param groupSize the three sizes of every group, or empty if they are not known
     */
    public record Launch(long largestId, List<Integer> groupSize) implements Known {
        @Override
        public @Nullable IntRange of(Inst query) {
            if (query.op().kind() != Op.Kind.WORK_ITEM) return null;
            int bits = query.type().bits();
            if (groupSize.isEmpty()) return IntRange.between(bits, 0, largestId);
            return switch (query.op()) {
                case LOCAL_ID -> IntRange.between(bits, 0, sizeFor(query) - 1);
                case LOCAL_SIZE -> IntRange.constant(bits, sizeFor(query));
                case GROUP_ID ->
                        IntRange.between(
                                bits, 0, Long.divideUnsigned(largestId, sizeFor(query)) - 1);
                default -> IntRange.between(bits, 0, largestId);
            };
        }

        private int sizeFor(Inst query) {
            return groupSize.get((int) ((Constant.Scalar) query.operand(0)).bits());
        }
    }

    private final Dominators dominators;
    private final Loops loops;
    private final Known launch;
    private final int pointerBits;

    /** What is known so far of each phi that is being worked out, which ends cycles. */
    private final Map<Inst, IntRange> open = new HashMap<>();

    public Ranges(Function fn, Known launch) {
        dominators = new Dominators(fn);
        loops = new Loops(fn, dominators);
        this.launch = launch;
        pointerBits = fn.module().pointerBits();
    }

    /** The range of a value, going by the few instructions that lead to it. */
    public static IntRange of(Value value) {
        return new Query(null, QUICK_STEPS).find(value, null, QUICK_DEPTH);
    }

    /**
     * The bits that a value may have set, going by fewer instructions still. The bit rules ask this
     * of every mask and shift, of which a hash function has thousands.
     */
    public static long possibleOnes(Value value) {
        return new Query(null, BIT_STEPS).find(value, null, BIT_DEPTH).possibleOnes();
    }

    /** The range that a value has whenever a block that uses it runs. */
    public IntRange at(Value value, Block use) {
        return new Query(this, STEPS).find(value, factsIn(use, use, MOST_BRANCHES), DEPTH);
    }

    private @Nullable Facts factsIn(Block block, Block use, int limit) {
        Block above = limit > 0 && dominators.isReachable(block) ? dominators.parent(block) : null;
        if (above == null) return null;
        Facts facts = factsIn(above, use, limit - 1);
        return block.hasOnePredecessor() ? taking(above, block, use, facts) : facts;
    }

    /** What holds where a phi takes one of its inputs. */
    private @Nullable Facts factsOfInput(Inst phi, int input) {
        Block use = phi.parent();
        return taking(phi.block(input), use, use, factsIn(phi.block(input), use, MOST_BRANCHES));
    }

    private @Nullable Facts taking(Block from, Block to, Block use, @Nullable Facts facts) {
        if (launch.cutsLoopsShort()) {
            Loop loop = loops.of(from);
            if (!dominators.isReducible() || (loop != null && !loop.contains(use))) return facts;
        }
        Inst branch = from.terminator();
        if (branch.op() != Op.BRANCH || branch.block(0) == branch.block(1)) return facts;
        return Facts.assuming(branch.operand(0), branch.block(0) == to, facts);
    }

    /** One question, with a budget of instructions to look at. */
    private static final class Query {
        /** Null for a quick query. */
        private final @Nullable Ranges function;

        private int steps;

        Query(@Nullable Ranges function, int steps) {
            this.function = function;
            this.steps = steps;
        }

        /**
         * Facts apply to operands too: SSA form cannot redefine one between a value and its use.
         */
        IntRange find(Value value, @Nullable Facts facts, int depth) {
            int bits = bitsOf(value);
            Constant.Scalar constant = Constant.splatOf(value);
            if (constant != null) return IntRange.constant(bits, constant.bits());
            if (depth == 0 || --steps < 0 || value instanceof Constant) return IntRange.any(bits);
            IntRange range = null;
            if (function != null) {
                Known launch = function.launch;
                range = value instanceof Inst inst ? launch.of(inst) : launch.ofInput(value);
            }
            if (range == null) {
                range =
                        value instanceof Inst inst
                                ? ofResult(inst, facts, depth - 1)
                                : IntRange.any(bits);
            }
            // Pointers are not compared by their offsets alone.
            if (value.type().isPointer()) return range;
            for (Facts fact = facts; fact != null; fact = fact.rest()) {
                boolean isLeft = follows(fact.left(), value);
                if (!isLeft && !follows(fact.right(), value)) continue;
                IntRange other = find(isLeft ? fact.right() : fact.left(), fact.rest(), depth - 1);
                Comparison relation = isLeft ? fact.relation() : fact.relation().swapped();
                Value compared = isLeft ? fact.left() : fact.right();
                range =
                        compared == value
                                ? range.where(relation, other)
                                : whereResult(range, (Inst) compared, relation, other);
            }
            return range;
        }

        private int bitsOf(Value value) {
            return function != null && value.type().isPointer()
                    ? function.pointerBits
                    : value.type().bits();
        }

        /** Whether {@code compared} is a value, or that extended or plus a constant. */
        private static boolean follows(Value compared, Value value) {
            if (compared == value) return true;
            if (!(compared instanceof Inst inst)) return false;
            boolean isUndoable =
                    inst.is(Op.SEXT)
                            || inst.is(Op.ZEXT)
                            || (inst.is(Op.ADD) && inst.operand(1) instanceof Constant.Scalar);
            return isUndoable && inst.operand(0) == value;
        }

        /** The part of an operand's range for which such an instruction meets a relation. */
        private static IntRange whereResult(
                IntRange range, Inst inst, Comparison relation, IntRange other) {
            IntRange undone;
            if (inst.is(Op.ADD)) {
                var addend =
                        IntRange.constant(range.bits(), ((Constant.Scalar) inst.operand(1)).bits());
                undone = range.plus(addend).where(relation, other).plus(addend.negated());
            } else {
                undone =
                        range.cast(inst.op(), other.bits())
                                .where(relation, other)
                                .cast(Op.TRUNC, range.bits());
            }
            return range.where(Comparison.EQ, undone);
        }

        private static IntRange resized(IntRange range, int bits) {
            return range.cast(range.bits() < bits ? Op.SEXT : Op.TRUNC, bits);
        }

        private IntRange ofResult(Inst inst, @Nullable Facts facts, int depth) {
            Op op = inst.op();
            int bits = bitsOf(inst);
            return switch (op) {
                case ADDRSPACECAST -> find(inst.operand(0), facts, depth);
                case PTRADD -> {
                    IntRange distance = resized(find(inst.operand(1), facts, depth), bits);
                    yield distance.isAny()
                            ? distance
                            : find(inst.operand(0), facts, depth).plus(distance);
                }
                case TRUNC, ZEXT, SEXT -> find(inst.operand(0), facts, depth).cast(op, bits);
                case SELECT -> {
                    Facts ifTrue = Facts.assuming(inst.operand(0), true, facts);
                    IntRange then = find(inst.operand(1), ifTrue, depth);
                    if (then.isAny()) yield then;
                    Facts ifFalse = Facts.assuming(inst.operand(0), false, facts);
                    yield then.union(find(inst.operand(2), ifFalse, depth));
                }
                case PHI ->
                        function == null
                                ? IntRange.any(bits)
                                : inStep(
                                        function, inst, ofPhi(function, inst, depth), facts, depth);
                default -> {
                    if (op.kind() != Op.Kind.ARITHMETIC || op == Op.FSHL) yield IntRange.any(bits);
                    IntRange last = find(inst.operand(inst.operandCount() - 1), facts, depth);
                    if (inst.operandCount() == 1) yield last.apply(op, last);
                    // The common case: one unknown operand makes the other irrelevant.
                    if ((op == Op.ADD || op == Op.SUB || op == Op.XOR) && last.isAny()) yield last;
                    yield find(inst.operand(0), facts, depth).apply(op, last);
                }
            };
        }

        /** The facts at the use are left behind, since an input may be of an earlier iteration. */
        private IntRange ofPhi(Ranges function, Inst phi, int depth) {
            IntRange known = function.open.putIfAbsent(phi, IntRange.any(bitsOf(phi)));
            if (known != null) return known;
            IntRange range = find(phi.operand(0), function.factsOfInput(phi, 0), depth);
            for (int i = 1; i < phi.operandCount() && !range.isAny(); i++)
                range = range.union(find(phi.operand(i), function.factsOfInput(phi, i), depth));
            function.open.put(phi, range);
            Loop loop = function.loops.of(phi.parent());
            Induction counter = loop == null ? null : Induction.of(phi, loop);
            if (loop != null && counter != null)
                range = ofCounter(function, loop, counter, range, depth);
            function.open.remove(phi);
            return range;
        }

        private IntRange ofCounter(
                Ranges function, Loop loop, Induction counter, IntRange range, int depth) {
            IntRange start = startOf(function, counter, depth);
            IntRange step = stepOf(function, counter, depth);
            long most = CountedLoop.maxIterations(loop, function.dominators);
            long lastIteration = most == CountedLoop.UNKNOWN ? -1 : most - 1;
            IntRange distance = step.times(IntRange.between(range.bits(), 0, lastIteration));
            return monotonic(range, start, lastOf(function, counter, depth), step)
                    .where(Comparison.EQ, start.plus(distance));
        }

        private IntRange startOf(Ranges function, Induction counter, int depth) {
            return find(
                    counter.start(),
                    function.factsOfInput(counter.phi(), 1 - counter.backEdge()),
                    depth);
        }

        private IntRange stepOf(Ranges function, Induction counter, int depth) {
            Facts repeating = function.factsOfInput(counter.phi(), counter.backEdge());
            IntRange step = resized(find(counter.step(), repeating, depth), bitsOf(counter.phi()));
            return counter.next().op() == Op.SUB ? step.negated() : step;
        }

        /** The values from which a counter goes on to another iteration. */
        private IntRange lastOf(Ranges function, Induction counter, int depth) {
            return find(
                    counter.phi(), function.factsOfInput(counter.phi(), counter.backEdge()), depth);
        }

        /**
         * Bounds a counter that nothing tests, such as a pointer that a loop walks, by how far
         * another of its loop's counters can have come.
         */
        private IntRange inStep(
                Ranges function, Inst phi, IntRange range, @Nullable Facts facts, int depth) {
            Loop loop = function.loops.of(phi.parent());
            Induction counter = loop == null ? null : Induction.of(phi, loop);
            if (loop == null || counter == null || function.open.containsKey(phi)) return range;
            for (Facts fact = facts; fact != null; fact = fact.rest()) {
                Induction tested = Induction.of(fact.left(), loop);
                if (tested == null) tested = Induction.of(fact.right(), loop);
                if (tested == null || tested.phi().type().isPointer()) continue;
                if (tested.phi() == phi) break;
                long most = mostSteps(function, tested, find(tested.phi(), fact, depth), depth);
                if (most < 0) continue;
                IntRange distance =
                        stepOf(function, counter, depth)
                                .times(IntRange.between(range.bits(), 0, most));
                return range.where(Comparison.EQ, startOf(function, counter, depth).plus(distance));
            }
            return range;
        }

        /** The most steps that bring a counter into a range; negative if it may wrap or stand. */
        private long mostSteps(Ranges function, Induction counter, IntRange now, int depth) {
            IntRange all = IntRange.any(now.bits());
            IntRange start = startOf(function, counter, depth);
            IntRange step = stepOf(function, counter, depth);
            IntRange last = lastOf(function, counter, depth);
            // A distance that overflows is negative.
            if (step.min() > 0 && last.max() <= all.max() - step.max())
                return now.max() < start.min()
                        ? -1
                        : Math.floorDiv(now.max() - start.min(), step.min());
            if (step.max() < 0 && step.min() > all.min() && last.min() >= all.min() - step.min())
                return start.max() < now.min()
                        ? -1
                        : Math.floorDiv(start.max() - now.min(), -step.max());
            return -1;
        }

        /** A counter whose step from {@code last} cannot wrap stays on one side of its start. */
        private static IntRange monotonic(
                IntRange range, IntRange start, IntRange last, IntRange step) {
            IntRange all = IntRange.any(range.bits());
            if (step.min() >= 0) {
                if (last.max() <= all.max() - step.max())
                    range = range.where(Comparison.SGE, start);
                if (!IntRange.isBelow(all.umax() - step.max(), last.umax()))
                    range = range.where(Comparison.UGE, start);
            } else if (step.max() <= 0) {
                if (last.min() >= all.min() - step.min())
                    range = range.where(Comparison.SLE, start);
                if (!IntRange.isBelow(last.umin(), -step.min()))
                    range = range.where(Comparison.ULE, start);
            }
            return range;
        }
    }
}
