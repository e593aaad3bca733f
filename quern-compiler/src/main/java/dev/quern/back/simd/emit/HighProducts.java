package dev.quern.back.simd.emit;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * The high halves of 32-bit products, as {@code mul_hi} makes them. x86 multiplies the even lanes
 * of two vectors in place. LLVM, given more lanes than a register holds, would first spread them
 * over twice the registers.
 */
final class HighProducts {
    private HighProducts() {}

    /** The vector for an instruction that takes the high half of a product; null for any other. */
    static @Nullable Value emit(Inst inst, LaneBuilder lanes, WideValues values) {
        if (!inst.is(Op.TRUNC)
                || !inst.type().equals(Type.I32)
                || !(inst.operand(0) instanceof Inst shift)
                || !(shift.is(Op.LSHR) || shift.is(Op.ASHR))
                || !Constant.matches(shift.operand(1), Integer.SIZE)
                || !(shift.operand(0) instanceof Inst product)
                || !product.is(Op.MUL)
                || product.useCount() > 1) return null;
        Op extension = product.operand(0).is(Op.SEXT) ? Op.SEXT : Op.ZEXT;
        Value left = narrow(product.operand(0), extension, values);
        Value right = narrow(product.operand(1), extension, values);
        if (left == null || right == null) return null;
        Builder b = lanes.b;
        Type pairs = Type.I64.withLanes(lanes.count / 2);
        Value x = b.cast(Op.BITCAST, lanes.vector(values.get(left)), pairs);
        Value y = b.cast(Op.BITCAST, lanes.vector(values.get(right)), pairs);
        Op down = extension == Op.SEXT ? Op.ASHR : Op.LSHR;
        Value even =
                b.mul(b.op(down, b.op(Op.SHL, x, 32), 32), b.op(down, b.op(Op.SHL, y, 32), 32));
        Value odd = b.mul(b.op(down, x, 32), b.op(down, y, 32));
        Type words = lanes.vectorType(Type.I32);
        return lanes.pick(
                b.cast(Op.BITCAST, even, words),
                b.cast(Op.BITCAST, odd, words),
                lanes.count,
                lane -> lane % 2 == 0 ? lane + 1 : lanes.count + lane);
    }

    /** The 32-bit value that a factor extends, if the current block can still see it. */
    private static @Nullable Value narrow(Value factor, Op extension, WideValues values) {
        if (factor instanceof Constant.Scalar known) {
            long bits = known.bits();
            boolean fits = extension == Op.SEXT ? bits == (int) bits : bits >>> Integer.SIZE == 0;
            return fits ? Constant.of(Type.I32, bits) : null;
        }
        return factor instanceof Inst wide
                        && wide.is(extension)
                        && wide.operand(0).type().equals(Type.I32)
                        && values.seesOperandsOf(wide)
                        && !(wide.operand(0) instanceof Inst source
                                && !values.seesOperandsOf(source))
                ? wide.operand(0)
                : null;
    }
}
