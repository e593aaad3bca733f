package dev.quern.back.simd.plan;

import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.ExpandScales;

/** Emits what {@link Pointers} computes, on 64-bit integers or on vectors of them. */
public final class PointerCode {
    private PointerCode() {}

    /**
     * The allocation number in each pointer's top bits, undoing the borrow of a negative offset.
     */
    public static Value number(Builder b, Value pointers) {
        return b.op(Op.LSHR, b.op(Op.ADD, pointers, Pointers.REACH), Pointers.OFFSET_BITS);
    }

    /** Each pointer's offset in its allocation, or {@code FAR} if it once overflowed. */
    public static Value offset(Builder b, Value pointers, Value numbers) {
        Value offset = b.sub(pointers, b.op(Op.SHL, numbers, Pointers.OFFSET_BITS));
        return b.select(
                b.compare(Comparison.EQ, offset, Pointers.LOST),
                Constant.of(offset.type(), Pointers.FAR),
                offset);
    }

    /** The offset, or {@code LOST} if it would overflow into the allocation number. */
    public static Value confined(Builder b, Value offset) {
        Value fits = ExpandScales.isInReach(b, offset, 1);
        return b.select(fits, offset, Constant.of(offset.type(), Pointers.LOST));
    }
}
