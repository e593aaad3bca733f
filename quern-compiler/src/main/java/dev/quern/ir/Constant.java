package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A value known at compile time. */
public sealed interface Constant extends Value {
    Scalar TRUE = new Scalar(Type.I1, 1);
    Scalar FALSE = new Scalar(Type.I1, 0);

    /**
     * An integer, a float, or (with no bit set) a null pointer or handle.
     *
     * @param bits the bit pattern, zero-extended from the type's width
     */
    record Scalar(Type type, long bits) implements Constant {
        public Scalar {
            if (type.bits() > 0) bits &= -1L >>> (64 - type.bits());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Scalar that && bits == that.bits && type.equals(that.type);
        }

        @Override
        public int hashCode() {
            return type.hashCode() * 31 + Long.hashCode(bits);
        }

        @Override
        public Constant lane(int index) {
            return this;
        }

        /** The integer, sign-extended. */
        public long signed() {
            int spare = 64 - type.bits();
            return bits << spare >> spare;
        }

        /** The float, widened exactly. */
        public double real() {
            return switch (type.bits()) {
                case 16 -> Float.float16ToFloat((short) bits);
                case 32 -> Float.intBitsToFloat((int) bits);
                default -> Double.longBitsToDouble(bits);
            };
        }
    }

    /** A vector whose elements are scalars or undefined. */
    record Vector(Type.Vector type, List<Constant> elements) implements Constant {
        public Vector {
            elements = List.copyOf(elements);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Vector that && elements.equals(that.elements);
        }

        @Override
        public int hashCode() {
            return elements.hashCode();
        }

        @Override
        public Constant lane(int index) {
            return elements.get(index);
        }
    }

    /** Unspecified bits, such as those of a variable that was never set. */
    record Undefined(Type type) implements Constant {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Undefined that && type.equals(that.type);
        }

        @Override
        public int hashCode() {
            return ~type.hashCode();
        }

        @Override
        public Constant lane(int index) {
            return new Undefined(type.element());
        }
    }

    /** The constant with these bits in every lane. */
    static Constant of(Type type, long bits) {
        var scalar = new Scalar(type.element(), bits);
        return type instanceof Type.Vector vector
                ? new Vector(vector, Collections.nCopies(vector.lanes(), scalar))
                : scalar;
    }

    /** The float nearest to {@code value}, in every lane. */
    static Constant real(Type type, double value) {
        return of(
                type,
                switch (type.bits()) {
                    case 16 -> halfBits(value);
                    case 32 -> Float.floatToRawIntBits((float) value);
                    default -> Double.doubleToRawLongBits(value);
                });
    }

    /** The half nearest to {@code value}. Rounding to odd on the way avoids rounding twice. */
    static short halfBits(double value) {
        float narrow = (float) value;
        if (narrow == value || Double.isNaN(value)) return Float.floatToFloat16(narrow);
        int truncated =
                Float.floatToRawIntBits(narrow) - (Math.abs(narrow) > Math.abs(value) ? 1 : 0);
        return Float.floatToFloat16(Float.intBitsToFloat(truncated | 1));
    }

    static Constant zero(Type type) {
        return of(type, 0);
    }

    static Constant undefined(Type type) {
        return new Undefined(type);
    }

    static Scalar bool(boolean value) {
        return value ? TRUE : FALSE;
    }

    static Scalar i32(int value) {
        return new Scalar(Type.I32, value);
    }

    static Scalar i64(long value) {
        return new Scalar(Type.I64, value);
    }

    static Vector vector(List<Constant> elements) {
        return new Vector(new Type.Vector(elements.getFirst().type(), elements.size()), elements);
    }

    /** A number or a vector from little-endian bytes. Those past the end of the array are zero. */
    static Constant read(Type type, byte[] data, long offset) {
        int size = type.element().storeSize(0);
        var lanes = new long[type.lanes()];
        for (int i = 0; i < size * lanes.length && offset + i < data.length; i++)
            lanes[i / size] |= (data[(int) offset + i] & 0xFFL) << (i % size * Byte.SIZE);
        return ofLanes(type, lanes);
    }

    /** The constant with these bits, one element for each lane. */
    static Constant ofLanes(Type type, long[] lanes) {
        if (!type.isVector()) return new Scalar(type, lanes[0]);
        var elements = new ArrayList<Constant>(lanes.length);
        for (long lane : lanes) elements.add(new Scalar(type.element(), lane));
        return vector(elements);
    }

    /** The scalar that {@code value} is, or has in every lane; otherwise null. */
    static @Nullable Scalar splatOf(Value value) {
        if (value instanceof Vector vector && vector.elements.getFirst() instanceof Scalar first) {
            return Collections.frequency(vector.elements, first) == vector.elements.size()
                    ? first
                    : null;
        }
        return value instanceof Scalar scalar ? scalar : null;
    }

    /** Whether {@code value} is a constant with these bits, cut to its width, in every lane. */
    static boolean matches(Value value, long bits) {
        Scalar scalar = splatOf(value);
        return scalar != null && scalar.bits == new Scalar(scalar.type, bits).bits;
    }

    /** One lane of a vector constant; a scalar is its own only lane. */
    Constant lane(int index);

    /** The bits of one lane. Undefined bits may be any, so they are taken as zeros. */
    static long bitsOf(Constant constant, int lane) {
        return constant.lane(lane) instanceof Scalar scalar ? scalar.bits : 0;
    }
}
