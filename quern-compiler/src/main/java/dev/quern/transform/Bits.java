package dev.quern.transform;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Moves bits between scalars of different types and widths, in little-endian order. */
public final class Bits {
    private Bits() {}

    /** The width of a scalar number or pointer. */
    static int width(Builder b, Type type) {
        return type.isPointer() ? b.function().module().pointerBits() : type.bits();
    }

    /** The same bits as another scalar type of the same width. */
    public static Value reinterpret(Builder b, Value value, Type type) {
        if (value.type().equals(type)) return value;
        Op toInteger = value.type().isPointer() ? Op.PTRTOINT : Op.BITCAST;
        Value bits = b.cast(toInteger, value, Type.integer(width(b, type)));
        return b.cast(type.isPointer() ? Op.INTTOPTR : Op.BITCAST, bits, type);
    }

    /**
     * What a window of {@code width} bits sees of a scalar that starts {@code start} bits into it:
     * an integer with zeros elsewhere. The start may be negative, but the two must overlap.
     */
    public static Value place(Builder b, Value scalar, int start, int width) {
        Value bits = reinterpret(b, scalar, Type.integer(width(b, scalar.type())));
        if (start < 0) bits = b.op(Op.LSHR, bits, -start);
        bits = b.resize(bits, Type.integer(width), false);
        return start > 0 ? b.op(Op.SHL, bits, start) : bits;
    }

    /** Adds a placed part to the parts so far, if there are any. */
    public static Value join(Builder b, @Nullable Value others, Value part) {
        return others == null ? part : b.or(others, part);
    }

    /** {@code old}, with the bits that {@code scalar} covers from {@code start} on replaced. */
    public static Value overwrite(Builder b, Value old, Value scalar, int start) {
        int width = width(b, old.type());
        int from = Math.max(start, 0);
        int to = Math.min(start + width(b, scalar.type()), width);
        long covered = (-1L >>> (64 - (to - from))) << from;
        Type integer = Type.integer(width);
        Value kept = b.and(reinterpret(b, old, integer), Constant.of(integer, ~covered));
        return reinterpret(b, b.or(kept, place(b, scalar, start, width)), old.type());
    }
}
