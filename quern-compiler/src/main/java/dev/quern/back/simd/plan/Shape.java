package dev.quern.back.simd.plan;

import org.jspecify.annotations.Nullable;

/**
 * How a value varies across lanes.
 *
 * @param stride the difference between neighbouring lanes, as far as {@code kind} vouches for it
 * @param zeros how many low bits are known to be zero: in lane 0 if the shape is linear, otherwise
 *     in every lane
 */
public record Shape(Kind kind, long stride, int zeros) {
    /** Degrees of knowledge, from most to least. */
    public enum Kind {
        /** Lane l holds lane 0's value plus l strides. */
        EXACT,
        /** The same, modulo 2^32 only: a 64-bit value made from an index that may wrap. */
        WRAPPING,
        /** A guess, such as for a clamped index, that is worth testing at run time. */
        LIKELY,
        VARYING;

        public Kind weaker(Kind other) {
            return compareTo(other) >= 0 ? this : other;
        }
    }

    public static final Shape UNIFORM = new Shape(Kind.EXACT, 0, 0);
    public static final Shape VARYING = new Shape(Kind.VARYING, 0, 0);

    public Shape {
        if (kind == Kind.WRAPPING && stride == 0) kind = Kind.LIKELY;
        if (kind == Kind.VARYING) stride = 0;
    }

    // A record's own equals and hashCode take milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shape that
                && kind == that.kind
                && stride == that.stride
                && zeros == that.zeros;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(stride) + zeros;
    }

    public static Shape likely(long stride) {
        return new Shape(Kind.LIKELY, stride, 0);
    }

    public boolean isUniform() {
        return kind == Kind.EXACT && stride == 0;
    }

    /** Whether the value is kept as lane 0's scalar rather than as a vector. */
    public boolean isLinear() {
        return kind == Kind.EXACT || kind == Kind.WRAPPING;
    }

    public boolean isVarying() {
        return kind == Kind.VARYING;
    }

    /** Whether the shape is linear, with a stride too small to cancel a 32-bit wrap. */
    public boolean isClose() {
        return isLinear() && hasSmallStride();
    }

    public boolean hasSmallStride() {
        return stride > -1 << 20 && stride < 1 << 20;
    }

    /** How many low bits are zero in every lane. */
    public int commonZeros() {
        return isLinear() ? Math.min(zeros, Long.numberOfTrailingZeros(stride)) : zeros;
    }

    public Shape withZeros(int count) {
        return new Shape(kind, stride, count);
    }

    /** This shape with no more knowledge than {@code limit}, which is not a linear kind. */
    public Shape weakenedTo(Kind limit) {
        return new Shape(kind.weaker(limit), stride, commonZeros());
    }

    /**
     * The shape of a value that is either this one or the other, by a uniform choice. It never
     * knows more than this one, so a fixed point is reached.
     */
    public Shape merge(Shape other) {
        if (isLinear() && other.isLinear() && stride == other.stride)
            return new Shape(kind.weaker(other.kind), stride, Math.min(zeros, other.zeros));
        return new Shape(
                kind.weaker(other.kind).weaker(Kind.LIKELY),
                stride != 0 ? stride : other.stride,
                Math.min(commonZeros(), other.commonZeros()));
    }
}
