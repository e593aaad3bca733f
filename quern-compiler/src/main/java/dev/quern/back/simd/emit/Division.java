package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/** Divides vectors of integers, for which no CPU has an instruction, by way of floats. */
final class Division {
    private static final int WIDEST_STRIDE = 16;
    private static final int MANY_LANES = 32;

    private final LaneBuilder lanes;
    private final Builder b;
    private final Processor processor;

    Division(LaneBuilder lanes, Processor processor) {
        this.lanes = lanes;
        this.processor = processor;
        b = lanes.b;
    }

    static boolean isOne(Inst inst) {
        return inst.is(Op.SDIV) || inst.is(Op.UDIV) || inst.is(Op.SREM) || inst.is(Op.UREM);
    }

    /**
     * As {@link #emit}, for a dividend such as an id. Lanes that lie closer together than a shared
     * divisor have the first one's quotient or the next, so one scalar division serves them all.
     */
    Value ofLinear(Op op, Wide.Linear dividend, Value divisor) {
        Value first = dividend.first();
        long stride = dividend.stride();
        Value all = lanes.vector(dividend);
        long span = stride * (lanes.count - 1);
        if (stride <= 0 || stride > WIDEST_STRIDE || !pays(op, divisor, span))
            return emit(op, all, divisor);
        // Made ahead of the test, it is shared by a quotient and a remainder.
        Value quotient = b.op(Op.UDIV, first, divisor);
        long largest = -1L >>> (Long.SIZE - first.type().bits() + 1);
        return lanes.either(
                        far -> {
                            lanes.expect(b.compare(Comparison.SGT, divisor, span), far);
                            lanes.expect(b.compare(Comparison.ULE, first, largest - span), far);
                        },
                        () -> {
                            Value rest =
                                    lanes.vector(
                                            new Wide.Linear(
                                                    b.sub(first, b.mul(quotient, divisor)),
                                                    stride));
                            Value last = lanes.spread(b.op(Op.SUB, divisor, 1));
                            Value carry =
                                    b.cast(
                                            Op.SEXT,
                                            b.compare(Comparison.SGT, rest, last),
                                            all.type());
                            return List.of(
                                    op == Op.SDIV || op == Op.UDIV
                                            ? lanes.mixed(Op.SUB, quotient, carry)
                                            : b.sub(rest, lanes.mixed(Op.AND, carry, divisor)));
                        },
                        () -> List.of(emit(op, all, divisor)))
                .getFirst();
    }

    /** Whether a scalar division and a test cost less than dividing all lanes. */
    private boolean pays(Op op, Value divisor, long span) {
        int bits = divisor.type().bits();
        if (divisor.type().isVector() || bits < Integer.SIZE) return false;
        if (divisor instanceof Constant.Scalar known)
            return bits > Integer.SIZE && known.signed() > span && Long.bitCount(known.bits()) > 1;
        return bits > Integer.SIZE
                || lanes.count >= MANY_LANES
                || (!processor.hasWideIntegers()
                        && (op == Op.UDIV || op == Op.UREM || lanes.count >= MANY_LANES / 2));
    }

    /** The divisor is not zero, and is a scalar if lanes share it. */
    Value emit(Op op, Value dividend, Value divisor) {
        boolean signed = op == Op.SDIV || op == Op.SREM;
        boolean wide = dividend.type().bits() > 32;
        boolean leftToLlvm =
                divisor instanceof Constant.Scalar known
                        ? !wide || !processor.hasWideIntegers() || Long.bitCount(known.bits()) == 1
                        // Two lanes to a register gain nothing over the scalar divider.
                        : wide && processor.lanes() < 8;
        if (leftToLlvm) return lanes.mixed(op, dividend, divisor);
        Value quotient =
                !wide
                        ? narrow(dividend, divisor, signed)
                        : signed ? wideSigned(dividend, divisor) : wideUnsigned(dividend, divisor);
        return op == Op.SDIV || op == Op.UDIV
                ? quotient
                : b.sub(dividend, lanes.mixed(Op.MUL, quotient, divisor));
    }

    /**
     * An inexact quotient of n-bit integers is at least 2^-n of itself away from a whole number, so
     * a far smaller error does not change its truncation. An exact one survives if the error is
     * upward.
     */
    private Value narrow(Value dividend, Value divisor, boolean signed) {
        boolean small = dividend.type().bits() <= 16;
        Value top = real(dividend, small, signed);
        Value bottom = real(divisor, small, signed);
        Value ratio =
                divisor.type().isVector()
                        ? b.op(Op.FDIV, top, bottom)
                        : lanes.mixed(Op.FMUL, top, reciprocal(bottom, small ? 0x1p-20 : 0x1p-48));
        return b.cast(signed ? Op.FPTOSI : Op.FPTOUI, ratio, dividend.type());
    }

    private Value real(Value integer, boolean small, boolean signed) {
        return b.cast(
                signed ? Op.SITOFP : Op.UITOFP,
                integer,
                integer.type().withElement(small ? Type.F32 : Type.F64));
    }

    /** One over a value, off by a relative {@code bias} that outweighs all rounding. */
    private Value reciprocal(Value value, double bias) {
        return b.op(Op.FDIV, Constant.real(value.type(), 1 + bias), value);
    }

    /**
     * Two estimates that are never too high and good to 48 bits leave less than twice the divisor.
     */
    private Value wideUnsigned(Value dividend, Value divisor) {
        Value reciprocal = reciprocal(real(divisor, false, false), -0x1p-49);
        Value quotient = Constant.zero(dividend.type());
        Value rest = dividend;
        for (int round = 0; round < 2; round++) {
            Value ratio = lanes.mixed(Op.FMUL, real(rest, false, false), reciprocal);
            Value estimate = truncated(ratio, round == 0, dividend.type());
            quotient = b.add(quotient, estimate);
            rest = b.sub(rest, lanes.mixed(Op.MUL, estimate, divisor));
        }
        return b.add(
                quotient,
                b.resize(
                        b.compare(Comparison.UGE, rest, lanes.spread(divisor)),
                        dividend.type(),
                        false));
    }

    /**
     * An integer that is no more than a ratio. Without an instruction for it, adding 2^52 leaves 52
     * bits in a double's low end: the high ones of a first estimate, and all 18 of a second.
     */
    private Value truncated(Value ratio, boolean isFirst, Type type) {
        if (processor.hasWideIntegers()) return b.cast(Op.FPTOUI, ratio, type);
        Type reals = ratio.type();
        Value scaled = isFirst ? b.op(Op.FMUL, ratio, Constant.real(reals, 0x1p-12)) : ratio;
        Value sum = b.op(Op.FADD, b.op(Op.FTRUNC, scaled), Constant.real(reals, 0x1p52));
        Value bits = b.cast(Op.BITCAST, sum, type);
        return isFirst ? b.op(Op.SHL, bits, 12) : b.op(Op.AND, bits, 0xFFFFFFFFL);
    }

    private Value wideSigned(Value dividend, Value divisor) {
        Value magnitude = wideUnsigned(b.op(Op.ABS, dividend), b.op(Op.ABS, divisor));
        Value sign = b.op(Op.ASHR, lanes.mixed(Op.XOR, dividend, divisor), 63);
        return b.sub(b.op(Op.XOR, magnitude, sign), sign);
    }
}
