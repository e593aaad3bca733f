package dev.quern.analysis;

import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * An offset as a constant plus constant multiples of other values, all below 2^30. The form is
 * exact except that a 32-bit index in it may wrap before it is extended: see {@link #cannotWrap}.
 * In a buffer below 2 GiB, such a wrap can only lead out of bounds.
 *
 * @param showsWraps whether the offset is one index with so little added that the form is out of
 *     bounds too if the index wraps, so that checking the form is enough
 * @param guarded whether part of it is a {@code SCALE}
 */
public record Affine(
        Map<Value, Long> terms,
        long constant,
        List<Index> indices,
        boolean showsWraps,
        boolean guarded) {
    private static final int DEEPEST_EXPRESSION = 12;
    private static final long LARGEST_NUMBER = 1L << 30;

    /**
     * A 32-bit index, which counts {@code factor} times in an offset.
     *
     * @param value what it is, modulo 2^32
     * @param exactTerms its terms as far as the source rules out overflow
     */
    public record Index(Inst extension, long factor, Affine value, Map<Value, Long> exactTerms) {
        private boolean isLike(Index other) {
            return extension.op() == other.extension.op()
                    && factor == other.factor
                    && value.terms.equals(other.value.terms);
        }

        /** Whether no wrap lies between this index and a like one. */
        private boolean isExactlyApartFrom(Index other) {
            if (extension.op() == Op.SEXT && exactTerms.equals(other.exactTerms)) return true;
            long multiples = 0;
            for (long each : value.terms.values()) multiples |= each;
            // Below the bits that the terms can set, nothing carries.
            return ((value.constant ^ other.value.constant) & -Long.lowestOneBit(multiples)) == 0;
        }
    }

    /** Takes apart an offset, down to the instructions whose operands are not {@code visible}. */
    public static Affine of(Value offset, Predicate<Inst> visible) {
        return of(offset, visible, DEEPEST_EXPRESSION);
    }

    private static Affine of(Value value, Predicate<Inst> visible, int depth) {
        var parts = new Parts(visible, value.type().bits() > Integer.SIZE);
        parts.add(value, 1, depth);
        return parts.areSmall
                ? parts.sum()
                : new Affine(Map.of(value, 1L), 0, List.of(), false, false);
    }

    /** The constant that an instruction multiplies its first operand by, or 0 if it does not. */
    public static long factorOf(Inst inst) {
        if (inst.op() != Op.MUL && inst.op() != Op.SCALE && inst.op() != Op.SHL) return 0;
        if (!(inst.operand(1) instanceof Constant.Scalar factor)) return 0;
        return inst.op() == Op.SHL ? 1L << factor.bits() : factor.signed();
    }

    /**
     * What each iteration adds to an integer unless an index wraps, if that is a small constant.
     */
    public static OptionalLong stride(Value value, Loop loop) {
        long stride = 0;
        for (Map.Entry<Value, Long> term : of(value, loop::defines).terms.entrySet()) {
            if (!loop.defines(term.getKey())) continue;
            long step = Induction.constantStep(term.getKey(), loop);
            stride += term.getValue() * step;
            if (step == 0 || !isSmall(step) || !isSmall(stride)) return OptionalLong.empty();
        }
        return OptionalLong.of(stride);
    }

    /** Whether the offset equals this form, modulo 2^width, with each term taken as signed. */
    public boolean cannotWrap(Function<Value, IntRange> ranges) {
        for (Index index : indices) {
            IntRange sum = IntRange.constant(Long.SIZE, index.value.constant);
            for (Map.Entry<Value, Long> term : index.value.terms.entrySet()) {
                IntRange wide = ranges.apply(term.getKey()).cast(Op.SEXT, Long.SIZE);
                sum = sum.plus(wide.times(IntRange.constant(Long.SIZE, term.getValue())));
            }
            IntRange room = IntRange.any(Integer.SIZE).cast(index.extension.op(), Long.SIZE);
            if (index.value.guarded || sum.min() < room.min() || sum.max() > room.max())
                return false;
        }
        return !guarded;
    }

    /** Whether the two are computed alike, and differ only in constants. */
    public boolean isLike(Affine other) {
        if (!terms.equals(other.terms)
                || guarded != other.guarded
                || indices.size() != other.indices.size()) return false;
        for (int i = 0; i < indices.size(); i++) {
            if (!indices.get(i).isLike(other.indices.get(i))) return false;
        }
        return true;
    }

    /** Whether this offset may be out of bounds, though its distance from a like one is not. */
    public boolean mayWrapFrom(Affine other) {
        for (int i = 0; i < indices.size() && !showsWraps; i++) {
            if (!indices.get(i).isExactlyApartFrom(other.indices.get(i)))
                return !cannotWrap(Ranges::of) || !other.cannotWrap(Ranges::of);
        }
        return false;
    }

    /** Collects the terms of an expression. */
    private static final class Parts {
        private final Predicate<Inst> visible;
        private final boolean isWide;
        private final Map<Value, Long> terms = new LinkedHashMap<>();
        private final List<Index> indices = new ArrayList<>();
        private long constant;
        private boolean hasWideTerms;
        private boolean guarded;
        private boolean areSmall = true;

        Parts(Predicate<Inst> visible, boolean isWide) {
            this.visible = visible;
            this.isWide = isWide;
        }

        Affine sum() {
            boolean showsWraps = false;
            if (indices.size() == 1 && !hasWideTerms) {
                Index only = indices.getFirst();
                long bias = constant - only.factor * only.value.constant;
                showsWraps =
                        only.factor > 0
                                && (only.extension.op() == Op.SEXT
                                        ? bias >= 0 || only.factor > 1
                                        : bias < only.factor);
            }
            return new Affine(terms, constant, indices, showsWraps, guarded);
        }

        void add(Value value, long factor, int depth) {
            if (value instanceof Constant.Scalar known) {
                constant = small(constant + times(factor, known.signed()));
            } else if (!(value instanceof Inst inst
                    && depth > 0
                    && addOperands(inst, factor, depth - 1))) {
                hasWideTerms = true;
                addTerm(value, factor);
            }
        }

        private void addTerm(Value value, long factor) {
            terms.put(value, small(terms.getOrDefault(value, 0L) + factor));
        }

        private boolean addOperands(Inst inst, long factor, int depth) {
            if (inst.operandCount() == 0
                    || inst.operand(0).type().bits() < Integer.SIZE
                    || !visible.test(inst)) return false;
            Value left = inst.operand(0);
            Value right = inst.operand(inst.operandCount() - 1);
            Op op = inst.op() == Op.OR && isSum(left, right) ? Op.ADD : inst.op();
            switch (op) {
                case SEXT, ZEXT, TRUNC -> {
                    if (isWide) addIndex(inst, factor, depth);
                    else add(left, factor, depth);
                }
                case ADD, SUB -> {
                    add(left, factor, depth);
                    add(right, op == Op.ADD ? factor : -factor, depth);
                }
                case MUL, SCALE, SHL -> {
                    if (factorOf(inst) == 0) return false;
                    guarded |= op == Op.SCALE;
                    add(left, times(factor, factorOf(inst)), depth);
                }
                default -> {
                    return false;
                }
            }
            return true;
        }

        private void addIndex(Inst extension, long factor, int depth) {
            Affine value = of(extension.operand(0), visible, depth);
            Affine exact =
                    of(
                            extension.operand(0),
                            visible.and(inst -> inst.has(Flags.NO_SIGNED_WRAP)),
                            depth);
            indices.add(new Index(extension, factor, value, exact.terms));
            value.terms.forEach((term, multiple) -> addTerm(term, times(factor, multiple)));
            constant = small(constant + times(factor, value.constant));
        }

        private long times(long factor, long number) {
            return small(factor * small(number));
        }

        private long small(long number) {
            if (isSmall(number)) return number;
            areSmall = false;
            return 0;
        }
    }

    private static boolean isSmall(long number) {
        return number > -LARGEST_NUMBER && number < LARGEST_NUMBER;
    }

    /** Whether an {@code or} only sets constant bits that are known to be clear. */
    public static boolean isSum(Value left, Value right) {
        return right instanceof Constant.Scalar set
                && (Ranges.of(left).possibleOnes() & set.bits()) == 0;
    }
}
