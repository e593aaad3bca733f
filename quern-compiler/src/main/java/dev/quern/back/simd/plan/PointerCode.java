package dev.quern.back.simd.plan;

import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Emits what {@link Pointers} computes, on 64-bit integers or on vectors of them. */
public final class PointerCode {
    private PointerCode() {}

    /** The tag of each pointer. A negative offset has borrowed from it. */
    public static Value number(Builder b, Value pointers) {
        return b.op(Op.LSHR, b.op(Op.ADD, pointers, Pointers.REACH), Pointers.OFFSET_BITS);
    }

    /** The offset of each pointer with these tags; far if the pointer is lost. */
    public static Value offset(Builder b, Value pointers, Value numbers) {
        Value offset = b.sub(pointers, b.op(Op.SHL, numbers, Pointers.OFFSET_BITS));
        return b.select(
                b.compare(Comparison.EQ, offset, Pointers.LOST),
                Constant.of(offset.type(), Pointers.FAR),
                offset);
    }

    /** What a pointer holds for an offset, which must not carry into its tag. */
    public static Value confined(Builder b, Value offset) {
        return b.select(isInReach(b, offset, 1), offset, Constant.of(offset.type(), Pointers.LOST));
    }

    /** Whether {@code SCALE} gives the product of these. */
    public static Value isInReach(Builder b, Value index, long size) {
        long limit = Pointers.indexLimit(size);
        return b.compare(Comparison.ULT, b.op(Op.ADD, index, limit), 2 * limit);
    }
}
