package dev.quern.vulkan;

import java.util.Locale;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** A floating-point type, whose numbers the tests hold as encodings in longs. */
enum Real {
    HALF(16, 10, "ushort"),
    FLOAT(32, 23, "uint"),
    DOUBLE(64, 52, "ulong");

    final int fractionBits;
    final long sign;
    private final String word;

    Real(int bits, int fractionBits, String word) {
        this.fractionBits = fractionBits;
        this.sign = 1L << (bits - 1);
        this.word = word;
    }

    /** Defines {@code T}, {@code T2}, {@code DECODE} and {@code ENCODE} for a kernel. */
    String macros() {
        return """
        #define T %1$s
        #define T2 %1$s2
        #define DECODE(v) as_%1$s((%2$s)(v))
        #define ENCODE(v) as_%2$s((T)(v))
        """
                .formatted(this, word);
    }

    long encode(double value) {
        return switch (this) {
            case HALF -> Short.toUnsignedLong(Float.floatToFloat16((float) value));
            case FLOAT -> Integer.toUnsignedLong(Float.floatToIntBits((float) value));
            case DOUBLE -> Double.doubleToLongBits(value);
        };
    }

    double decode(long bits) {
        return switch (this) {
            case HALF -> Float.float16ToFloat((short) bits);
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
        };
    }

    boolean isSubnormal(long bits) {
        return (bits & ~sign) != 0 && (bits & ~sign) >> fractionBits == 0;
    }

    /** Any encoding, each as likely as the next. */
    long any(Random random) {
        return random.nextLong() & (2 * sign - 1);
    }

    /** The ends of each kind of number, ties, and numbers that the narrower types barely hold. */
    long[] edges() {
        long normal = 1L << fractionBits;
        long infinity = encode(Double.POSITIVE_INFINITY);
        double whole = normal;
        DoubleStream plain =
                DoubleStream.of(
                        0.25,
                        0.5,
                        1,
                        1.5,
                        2.5,
                        3,
                        13.5,
                        41,
                        whole - 0.5,
                        whole + 1,
                        65519,
                        0x1.4p-24,
                        0x1.234567p-130,
                        0x1p-200,
                        Double.NaN);
        LongStream ends =
                LongStream.of(
                        0,
                        1,
                        3,
                        normal - 1,
                        normal,
                        normal + 1,
                        encode(0.5) - 1,
                        infinity - 1,
                        infinity);
        return LongStream.concat(ends, plain.mapToLong(this::encode))
                .flatMap(bits -> LongStream.of(bits, bits ^ sign))
                .distinct()
                .toArray();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
