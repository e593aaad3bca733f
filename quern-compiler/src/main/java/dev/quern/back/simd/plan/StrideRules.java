package dev.quern.back.simd.plan;

import dev.quern.analysis.IntRange;
import dev.quern.back.simd.plan.Shape.Kind;
import dev.quern.eval.Pointers;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** The shape of a pure operation's result, from the shapes of its operands. */
final class StrideRules {
    private final int lanes;
    private final boolean smallBuffers;

    /**
     * Makes the rules for one launch variant.
     *
     * @param smallBuffers whether 32 bits hold every valid offset, which makes wrapping shapes
     *     useful
     */
    StrideRules(int lanes, boolean smallBuffers) {
        this.lanes = lanes;
        this.smallBuffers = smallBuffers;
    }

    Shape of(Inst inst, Divergence known) {
        var operands = new Shape[inst.operandCount()];
        for (int i = 0; i < operands.length; i++) operands[i] = known.operand(inst, i);
        Shape shape = known.hasUniformOperands(inst) ? Shape.UNIFORM : ofNonUniform(inst, operands);
        int spare = inst.type() instanceof Type.Int type ? 64 - type.bits() : 0;
        return new Shape(
                shape.kind(),
                shape.stride() << spare >> spare,
                zeros(inst, operands, shape.isLinear()));
    }

    private Shape ofNonUniform(Inst inst, Shape[] operands) {
        Shape a = operands[0];
        Shape b = operands[operands.length - 1];
        boolean noStride = true;
        for (Shape operand : operands) {
            if (operand.isVarying() && !(inst.op() == Op.SELECT && a.isUniform()))
                return Shape.VARYING;
            noStride &= operand.stride() == 0;
        }
        if (inst.type().isVector()) return Shape.VARYING;
        // This is the select that guards against a divisor of -1, which is rare.
        if (inst.op() == Op.SELECT && inst.operand(2).is(Op.SDIV)) return b.weakenedTo(Kind.LIKELY);
        if (inst.op() == Op.SELECT)
            return a.isUniform()
                    ? operands[1].merge(b)
                    : operands[1].merge(b).weakenedTo(Kind.LIKELY);
        if (noStride) return Shape.likely(0);
        if (inst.op() == Op.ICMP || inst.op() == Op.FCMP)
            return comparesAlike(inst, a, b) ? Shape.UNIFORM : Shape.likely(0);
        if (inst.type().bits() == 1) return Shape.VARYING;
        return switch (inst.op()) {
            case ADD, PTRADD -> new Shape(a.kind().weaker(b.kind()), a.stride() + b.stride(), 0);
            case SUB -> new Shape(a.kind().weaker(b.kind()), a.stride() - b.stride(), 0);
            case TRUNC ->
                    a.kind() == Kind.WRAPPING && inst.type().bits() <= 32
                            ? new Shape(Kind.EXACT, a.stride(), 0)
                            : a;
            case ZEXT, SEXT -> ofExtension(inst, a);
            case ADDRSPACECAST, PTRTOINT, INTTOPTR ->
                    inst.type().storeSize(64) == inst.operand(0).type().storeSize(64)
                            ? a
                            : Shape.VARYING;
            // These keep the distance between lanes, except near a limit or when they round.
            case SMIN, SMAX, UMIN, UMAX, ABS, FMIN, FMAX, FADD, FSUB ->
                    Shape.likely(a.stride() != 0 ? a.stride() : b.stride());
            case FLOOR, CEIL, FTRUNC, RINT, SITOFP, UITOFP, FPTOSI, FPTOUI ->
                    Shape.likely(a.stride());
            default -> {
                if (operands.length != 2) yield Shape.VARYING;
                if (b.stride() == 0) yield withUnstrided(inst, a, b, inst.operand(1));
                boolean swaps = a.stride() == 0 && inst.op().isCommutative();
                yield swaps ? withUnstrided(inst, b, a, inst.operand(0)) : Shape.VARYING;
            }
        };
    }

    private Shape ofExtension(Inst inst, Shape source) {
        int from = inst.operand(0).type().bits();
        if (isAligned(source) && laneBits(source) < from) return source;
        boolean wraps =
                smallBuffers
                        && source.kind() == Kind.EXACT
                        && from == 32
                        && Math.abs(source.stride()) < 1 << 20;
        return new Shape(wraps ? Kind.WRAPPING : Kind.LIKELY, source.stride(), 0);
    }

    /** A binary operation between a value with a stride and one that is, or is likely, uniform. */
    private Shape withUnstrided(Inst inst, Shape strided, Shape other, Value otherValue) {
        Shape same = Shape.likely(strided.stride());
        if (!(otherValue instanceof Constant.Scalar constant)) {
            return switch (inst.op()) {
                case SREM, UREM, AND, XOR, OR -> same;
                case SDIV, UDIV, LSHR, ASHR -> other.isUniform() ? Shape.likely(0) : Shape.VARYING;
                default -> Shape.VARYING;
            };
        }
        long value = constant.signed();
        long laneMask = (1L << laneBits(strided)) - 1;
        Shape kept = isAligned(strided) ? strided : same;
        Shape dropped = isAligned(strided) ? Shape.UNIFORM : Shape.likely(0);
        return switch (inst.op()) {
            case MUL -> new Shape(strided.kind(), strided.stride() * value, 0);
            // Lanes this close together are all in reach, or all far out of bounds.
            case SCALE ->
                    Math.abs((double) strided.stride() * value) < 0x1p40
                            ? new Shape(strided.kind(), strided.stride() * value, 0)
                            : Shape.VARYING;
            case SHL -> new Shape(strided.kind(), strided.stride() << value, 0);
            case AND ->
                    (value & laneMask) == laneMask
                            ? kept
                            : (value & laneMask) == 0 ? dropped : Shape.VARYING;
            case OR, XOR ->
                    strided.isLinear() && value >= 0 && bitLength(value) <= strided.commonZeros()
                            ? strided
                            : (value & laneMask) == 0 ? kept : Shape.VARYING;
            case LSHR, ASHR -> value >= laneBits(strided) ? dropped : Shape.VARYING;
            case SREM, UREM -> value > laneMask ? same : Shape.VARYING;
            case SDIV, UDIV -> value > laneMask ? Shape.likely(0) : Shape.VARYING;
            default -> Shape.VARYING;
        };
    }

    /** Whether a comparison's threshold cannot fall between two lanes of a chunk. */
    private boolean comparesAlike(Inst inst, Shape left, Shape right) {
        boolean swap = left.isUniform();
        Shape strided = swap ? right : left;
        Shape bound = swap ? left : right;
        if (!bound.isUniform()
                || !isAligned(strided)
                || laneBits(strided) >= inst.operand(0).type().bits()) return false;
        int boundaryZeros =
                switch (swap ? inst.comparison().swapped() : inst.comparison()) {
                    case SLT, ULT, SGE, UGE -> bound.zeros();
                    case SLE, ULE, SGT, UGT ->
                            inst.operand(swap ? 0 : 1) instanceof Constant.Scalar constant
                                    ? Long.numberOfTrailingZeros(constant.bits() + 1)
                                    : 0;
                    default -> 0;
                };
        return boundaryZeros >= laneBits(strided);
    }

    /** How many low bits the distance from the first lane to the last takes. */
    private int laneBits(Shape shape) {
        return Math.min(63, bitLength(Math.abs(shape.stride()) * (lanes - 1)));
    }

    /** Whether lanes differ only in low bits that are zero in lane 0, so that nothing carries. */
    private boolean isAligned(Shape shape) {
        return shape.kind() == Kind.EXACT
                && shape.stride() > 0
                && shape.stride() < 1 << 20
                && laneBits(shape) <= shape.zeros();
    }

    private static int bitLength(long value) {
        return 64 - Long.numberOfLeadingZeros(value);
    }

    /** How many low bits of the result are clear, in lane 0 or else in every lane. */
    private static int zeros(Inst inst, Shape[] operands, boolean firstLaneOnly) {
        if (!(inst.type() instanceof Type.Int type) || operands.length == 0) return 0;
        int last = operands.length - 1;
        if (!(inst.operand(last).type() instanceof Type.Int)) return 0;
        IntRange right = range(inst, last, operands, firstLaneOnly);
        if (inst.op().kind() == Op.Kind.CAST)
            return right.cast(inst.op(), type.bits()).trailingZeros();
        if (inst.op() == Op.SELECT)
            return right.union(range(inst, 1, operands, firstLaneOnly)).trailingZeros();
        if (inst.op().kind() != Op.Kind.ARITHMETIC) return 0;
        IntRange left = range(inst, 0, operands, firstLaneOnly);
        if (inst.op() != Op.SCALE) return left.apply(inst.op(), right).trailingZeros();
        return left.apply(Op.MUL, right).union(IntRange.constant(64, Pointers.FAR)).trailingZeros();
    }

    private static IntRange range(Inst inst, int index, Shape[] operands, boolean firstLaneOnly) {
        int bits = inst.operand(index).type().bits();
        if (inst.operand(index) instanceof Constant.Scalar known)
            return IntRange.constant(bits, known.bits());
        return IntRange.aligned(
                bits, firstLaneOnly ? operands[index].zeros() : operands[index].commonZeros());
    }
}
