package dev.quern.back.simd.plan;

import dev.quern.analysis.Induction;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/**
 * Finds integers whose lanes differ by constants that no stride describes, such as {@code id / 2},
 * {@code id % 4} and {@code id ^ 1}. A pattern is a guess, to be tested at run time: it takes
 * values to be positive, nothing to wrap, and idle lanes to keep up with the others.
 */
public final class LanePatterns {
    private static final int DEEPEST_EXPRESSION = 24;
    private static final long LARGEST_TERM = 1 << 24;

    /** A value that is the same in all lanes, plus a constant for each. */
    public static final class Pattern {
        private final long[] terms;

        /** How many low bits of the common value are zero. */
        private final int zeros;

        private Pattern(long[] terms, int zeros) {
            this.terms = terms;
            this.zeros = Math.min(zeros, Long.SIZE);
        }

        /** A lane's value less that of lane 0. */
        public long distance(int lane) {
            return terms[lane] - terms[0];
        }
    }

    private final Loops loops;
    private final Divergence shapes;
    private final int lanes;
    private final Map<Inst, @Nullable Pattern> known = new HashMap<>();

    LanePatterns(Loops loops, Divergence shapes, int lanes) {
        this.loops = loops;
        this.shapes = shapes;
        this.lanes = lanes;
    }

    /** The pattern of a value as seen from {@code use}, or null if it has none. */
    public @Nullable Pattern at(Value value, Block use) {
        return at(value, use, DEEPEST_EXPRESSION);
    }

    private @Nullable Pattern at(Value value, Block use, int depth) {
        if (!(value.type() instanceof Type.Int)) return null;
        if (value instanceof Constant.Scalar constant && isSmall(constant.signed()))
            return pattern(Long.SIZE, _ -> constant.signed());
        Shape shape = shapes.at(value, use);
        if (shape.isClose()) return pattern(shape.zeros(), lane -> lane * shape.stride());
        if (!(value instanceof Inst inst) || shapes.leavesDivergently(inst, use)) return null;
        if (!known.containsKey(inst) && depth > 0) {
            // A value that depends on itself finds this.
            known.put(inst, null);
            known.put(inst, inst.op() == Op.PHI ? ofCounter(inst, depth - 1) : of(inst, depth - 1));
        }
        return known.get(inst);
    }

    private @Nullable Pattern ofCounter(Inst phi, int depth) {
        Loop loop = loops.of(phi.parent());
        Induction counter = loop == null ? null : Induction.of(phi, loop);
        if (counter == null) return null;
        Shape step = shapes.at(counter.step(), phi.parent());
        Pattern first = at(counter.start(), phi.parent(), depth);
        if (first == null || !step.isUniform()) return null;
        return new Pattern(first.terms, Math.min(first.zeros, step.zeros()));
    }

    private @Nullable Pattern of(Inst inst, int depth) {
        boolean isCast = inst.op() == Op.SEXT || inst.op() == Op.ZEXT || inst.op() == Op.TRUNC;
        if (!isCast && (inst.op().kind() != Op.Kind.ARITHMETIC || inst.operandCount() != 2))
            return null;
        Pattern a = at(inst.operand(0), inst.parent(), depth);
        // Narrow integers wrap too often.
        if (a == null || inst.type().bits() < Integer.SIZE) return null;
        if (isCast) return a;
        if (inst.op() != Op.ADD && inst.op() != Op.SUB)
            return inst.operand(1) instanceof Constant.Scalar constant && isSmall(constant.signed())
                    ? withConstant(inst.op(), a, constant.signed())
                    : null;
        Pattern b = at(inst.operand(1), inst.parent(), depth);
        if (b == null) return null;
        int sign = inst.op() == Op.ADD ? 1 : -1;
        return pattern(Math.min(a.zeros, b.zeros), lane -> a.terms[lane] + sign * b.terms[lane]);
    }

    private @Nullable Pattern withConstant(Op op, Pattern a, long constant) {
        int low = Long.numberOfTrailingZeros(constant);
        return switch (op) {
            case MUL, SCALE -> pattern(a.zeros + low, lane -> a.terms[lane] * constant);
            case SHL -> withPowerOfTwo(Op.MUL, a, constant);
            case LSHR, ASHR -> withPowerOfTwo(Op.UDIV, a, constant);
            case SDIV, UDIV ->
                    divides(constant, a)
                            ? pattern(a.zeros - low, lane -> Math.floorDiv(a.terms[lane], constant))
                            : null;
            case SREM, UREM ->
                    divides(constant, a)
                            ? pattern(Long.SIZE, lane -> Math.floorMod(a.terms[lane], constant))
                            : null;
            case AND ->
                    isBelow(constant < 0 ? ~constant : constant, a)
                            ? pattern(
                                    constant < 0 ? a.zeros : Long.SIZE,
                                    lane -> a.terms[lane] & constant)
                            : null;
            case OR ->
                    isBelow(constant, a)
                            ? pattern(a.zeros, lane -> a.terms[lane] | constant)
                            : null;
            case XOR ->
                    isBelow(constant, a)
                            ? pattern(a.zeros, lane -> a.terms[lane] ^ constant)
                            : null;
            default -> null;
        };
    }

    private @Nullable Pattern withPowerOfTwo(Op op, Pattern a, long exponent) {
        return exponent >= 0 && exponent < Integer.SIZE
                ? withConstant(op, a, 1L << exponent)
                : null;
    }

    /** Whether a pattern's common value is a multiple of a number. */
    private static boolean divides(long number, Pattern a) {
        return number > 0
                && (a.zeros >= Integer.SIZE
                        || (Long.bitCount(number) == 1 && isBelow(number - 1, a)));
    }

    /** Whether a mask has only bits that are zero in a pattern's common value. */
    private static boolean isBelow(long mask, Pattern a) {
        return mask >= 0 && Long.SIZE - Long.numberOfLeadingZeros(mask) <= a.zeros;
    }

    private @Nullable Pattern pattern(int zeros, IntToLongFunction term) {
        var terms = new long[lanes];
        for (int lane = 0; lane < lanes; lane++) {
            terms[lane] = term.applyAsLong(lane);
            if (!isSmall(terms[lane])) return null;
        }
        return new Pattern(terms, zeros);
    }

    private static boolean isSmall(long number) {
        return number > -LARGEST_TERM && number < LARGEST_TERM;
    }
}
