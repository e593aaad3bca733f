package dev.quern.compiler;

import static dev.quern.compiler.IdArithmetic.GLOBAL_ID;
import static dev.quern.compiler.IdArithmetic.LOCAL_ID;

import dev.quern.analysis.CallGraph;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.Shape;
import dev.quern.back.simd.prepare.UnifyExits;
import dev.quern.builtin.Mangler;
import dev.quern.eval.Arithmetic;
import dev.quern.ir.Block;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.loop.NormalizeLoops;
import dev.quern.transform.memory.PromoteLocals;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The vectorizer's {@link Divergence}, with a work-group in the place of a chunk, and with the
 * doubt turned round: a value counts as uniform unless it is seen to come from a work-item's id. It
 * edits the kernel that it is given, whose builtins are still calls.
 */
final class GroupVariation implements Ranges.Known {
    /** A function, with how its arguments vary. */
    record Use(Function fn, List<Shape> arguments) {
        static Use of(Inst call, Divergence known) {
            var arguments = new ArrayList<Shape>();
            for (int i = 0; i < call.operandCount(); i++)
                arguments.add(known.operand(call, i).withZeros(0));
            return new Use(call.callee(), arguments);
        }

        // A record's own equals and hashCode take milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Use that && fn == that.fn && arguments.equals(that.arguments);
        }

        @Override
        public int hashCode() {
            return 31 * fn.hashCode() + arguments.hashCode();
        }
    }

    record Result(LinearOrder order, Divergence shapes) {
        private static final int ARRIVES = 1;
        private static final int PASSES_BY = 2;

        /** The branch that keeps some work-items from a block, or null if none is seen to. */
        @Nullable Inst branchOver(Block block) {
            if (shapes.waitingAt(block).isEmpty()) return null;
            // By position: where the paths from a block lead, before they go round a loop.
            int[] fates = new int[order.blocks().size()];
            int goal = order.position(block);
            Arrays.fill(fates, goal, fates.length, PASSES_BY);
            fates[goal] = ARRIVES;
            Block culprit = null;
            // A loop that comes to the block only in the rounds that a uniform test picks.
            Loop picky = null;
            for (int i = goal - 1; i >= 0; i--) {
                Block earlier = order.blocks().get(i);
                boolean matters = false;
                for (Block next : earlier.successors()) {
                    if (order.position(next) <= i) continue;
                    int fate = fates[order.position(next)];
                    matters |= fate != 0 && fates[i] != 0 && fate != fates[i];
                    fates[i] |= fate;
                }
                if (!matters) continue;
                Loop loop = order.loops().of(earlier);
                if (shapes.splits(earlier)) {
                    if (picky == null || loop != picky || !leaves(earlier, picky))
                        culprit = earlier;
                } else if (loop != null && loop.contains(block) && picksRounds(earlier, loop)) {
                    picky = loop;
                }
            }
            for (Loop loop = order.loops().of(block);
                    culprit == null && loop != null;
                    loop = loop.parent()) {
                if (loop != picky) culprit = divergentExit(loop);
            }
            return culprit == null ? null : culprit.terminator();
        }

        /** Whether a block ends in a test of the loop's counter, and goes on in the loop. */
        private static boolean picksRounds(Block block, Loop loop) {
            if (leaves(block, loop)
                    || !(block.terminator().operand(0) instanceof Inst test)
                    || test.op().kind() != Op.Kind.COMPARE) return false;
            for (Value operand : test.operands()) {
                if (withoutCasts(operand) instanceof Inst counter
                        && counter.op() == Op.PHI
                        && counter.parent() == loop.header()) return true;
            }
            return false;
        }

        private static boolean leaves(Block block, Loop loop) {
            for (Block next : block.successors()) {
                if (!loop.contains(next)) return true;
            }
            return false;
        }

        private @Nullable Block divergentExit(Loop loop) {
            for (Block block : order.blocks()) {
                if (loop.contains(block) && shapes.splits(block) && leaves(block, loop))
                    return block;
            }
            return null;
        }
    }

    private final List<Integer> groupSize;

    /** The dimensions in which the kernel asks for a local id. */
    private final BitSet localDimensions = new BitSet();

    private final Map<Function, LinearOrder> orders = new HashMap<>();
    private final Set<Block> traps = new HashSet<>();
    private final Map<Use, Result> results = new HashMap<>();

    GroupVariation(Function kernel) {
        groupSize = kernel.kernelInfo().requiredGroupSize();
        for (Function fn : kernel.module().functions()) {
            for (Inst call : CallGraph.calls(fn)) {
                int dimension = dimensionOf(call, "get_local_id");
                if (dimension >= 0) localDimensions.set(dimension);
            }
        }
    }

    /** The constant dimension that a call of this work-item function asks about, or else -1. */
    private static int dimensionOf(Inst call, String builtin) {
        return call.op() == Op.CALL
                        && call.operandCount() == 1
                        && call.operand(0) instanceof Constant.Scalar dimension
                        && dimension.bits() >= 0
                        && dimension.bits() < 3
                        && builtinOf(call).equals(builtin)
                ? (int) dimension.bits()
                : -1;
    }

    private static Value withoutCasts(Value value) {
        Value bare = value;
        while (bare instanceof Inst cast && cast.op().kind() == Op.Kind.CAST)
            bare = cast.operand(0);
        return bare;
    }

    private static String builtinOf(Inst call) {
        return call.callee().isDeclaration() ? Mangler.baseName(call.callee().name()) : "";
    }

    Result of(Use use) {
        Result result = results.get(use);
        if (result != null) return result;
        Function fn = use.fn();
        LinearOrder order = orders.get(fn);
        if (order == null) {
            new PromoteLocals().run(fn);
            new FixIrreducible().run(fn);
            for (Block block : fn.blocks()) {
                if (block.terminator().op() == Op.UNREACHABLE) traps.add(block);
            }
            new UnifyExits().run(fn);
            new NormalizeLoops().run(fn);
            order = new LinearOrder(fn);
            orders.put(fn, order);
        }
        result = new Result(order, new Divergence(fn, order, new Rules(use)));
        results.put(use, result);
        return result;
    }

    @Override
    public @Nullable IntRange of(Inst inst) {
        int dimension = dimensionOf(inst, "get_local_id");
        if (dimension >= 0)
            return IntRange.between(inst.type().bits(), 0, groupSize.get(dimension) - 1);
        dimension = dimensionOf(inst, "get_local_size");
        return dimension < 0
                ? null
                : IntRange.constant(inst.type().bits(), groupSize.get(dimension));
    }

    private final class Rules implements Divergence.Rules {
        private final Use use;
        private @Nullable Ranges ranges;

        Rules(Use use) {
            this.use = use;
        }

        @Override
        public boolean counts(Block target) {
            return !traps.contains(target);
        }

        @Override
        public Shape of(Local value, Divergence known) {
            if (!(value instanceof Inst inst)) return use.arguments().get(((Param) value).index());
            if (inst.op() == Op.CALL) return ofCall(inst, known);
            if (known.hasUniformOperands(inst)) return Shape.UNIFORM;
            if (inst.op().kind() == Op.Kind.COMPARE)
                return isSettled(inst, known) ? Shape.UNIFORM : Shape.VARYING;
            return IdArithmetic.of(inst, known);
        }

        private Shape ofCall(Inst call, Divergence known) {
            if (!call.callee().isDeclaration()) {
                Result callee = GroupVariation.this.of(Use.of(call, known));
                return callee.shapes().operand(callee.order().blocks().getLast().terminator(), 0);
            }
            String name = builtinOf(call);
            return switch (name) {
                case "get_global_id" -> spans(dimensionOf(call, name)) ? GLOBAL_ID : Shape.UNIFORM;
                case "get_local_id" -> spans(dimensionOf(call, name)) ? LOCAL_ID : Shape.UNIFORM;
                case "get_global_linear_id" -> GLOBAL_ID;
                case "get_local_linear_id" -> LOCAL_ID;
                case "get_sub_group_id",
                        "get_sub_group_local_id",
                        "atomic_inc",
                        "atomic_dec",
                        "atom_inc",
                        "atom_dec" ->
                        Shape.VARYING;
                // Adding zero is a way to read.
                case "atomic_add", "atom_add", "atomic_fetch_add", "atomic_fetch_add_explicit" ->
                        Constant.matches(call.operand(1), 0) && known.hasUniformOperands(call)
                                ? Shape.UNIFORM
                                : Shape.VARYING;
                default -> {
                    if (name.contains("_scan_")) yield Shape.VARYING;
                    boolean isShared = call.callee().traits().contains(Function.Trait.CONVERGENT);
                    yield isShared || known.hasUniformOperands(call)
                            ? Shape.UNIFORM
                            : Shape.VARYING;
                }
            };
        }

        /** A kernel that asks for local ids only in other dimensions has flat groups in mind. */
        private boolean spans(int dimension) {
            if (dimension < 0) return false;
            if (!groupSize.isEmpty()) return groupSize.get(dimension) > 1;
            return localDimensions.isEmpty() || localDimensions.get(dimension);
        }

        /** Whether ranges settle a comparison, as they do {@code lid < 64} in a group of 64. */
        private boolean isSettled(Inst test, Divergence known) {
            if (!test.operand(0).type().isInteger() || test.type().isVector()) return false;
            if (splitsBetweenTiles(test, known)) return true;
            IntRange a = range(test.operand(0), test);
            IntRange b = range(test.operand(1), test);
            Comparison relation = test.comparison();
            if ((relation == Comparison.UGE || relation == Comparison.ULT) && b.umax() == 0)
                return true;
            if (a.min() < 0 || b.min() < 0) return false;
            if (relation.isEquality()) return a.max() < b.min() || b.max() < a.min();
            return Arithmetic.compare(relation, a.bits(), a.min(), b.max())
                    == Arithmetic.compare(relation, a.bits(), a.max(), b.min());
        }

        /** Whether a test is {@code tile * 32 + offset < tiles * 32}, for an offset below 32. */
        private boolean splitsBetweenTiles(Inst test, Divergence known) {
            Comparison relation = test.comparison();
            boolean isBelow =
                    relation == Comparison.SLT
                            || relation == Comparison.ULT
                            || relation == Comparison.SGE
                            || relation == Comparison.UGE;
            Value place = withoutCasts(test.operand(0));
            if (!isBelow
                    || !known.operand(test, 1).isUniform()
                    || !(place instanceof Inst sum && sum.op() == Op.ADD)) return false;
            int start = known.operand(sum, 0).isUniform() ? 0 : 1;
            int zeros =
                    Math.min(
                            range(sum.operand(start), test).trailingZeros(),
                            range(test.operand(1), test).trailingZeros());
            IntRange offset = range(sum.operand(1 - start), test);
            return known.operand(sum, start).isUniform()
                    && offset.min() >= 0
                    && Long.SIZE - Long.numberOfLeadingZeros(offset.max()) <= zeros;
        }

        private IntRange range(Value value, Inst user) {
            if (groupSize.isEmpty()) return Ranges.of(value);
            if (ranges == null) ranges = new Ranges(use.fn(), GroupVariation.this);
            return ranges.at(value, user.parent());
        }
    }
}
