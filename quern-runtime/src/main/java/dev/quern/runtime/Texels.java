package dev.quern.runtime;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageFormat;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Converts between texels in host memory and colours, which are red, green, blue and alpha. */
final class Texels {
    private static final ValueLayout.OfShort SHORT =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final ChannelType type;
    private final MemorySegment memory;

    /** For each stored channel, its place in a colour. */
    private final int[] places;

    private final long largest;

    Texels(ImageFormat format, MemorySegment memory) {
        this.type = format.type();
        this.memory = memory;
        this.places = places(format.order());
        this.largest = largest(type);
    }

    private static int[] places(ChannelOrder order) {
        return switch (order) {
            case R, INTENSITY, LUMINANCE, DEPTH -> new int[] {0};
            case A -> new int[] {3};
            case RG -> new int[] {0, 1};
            case RGBA, SRGBA -> new int[] {0, 1, 2, 3};
            case BGRA, SBGRA -> new int[] {2, 1, 0, 3};
        };
    }

    /** The largest integer that a channel can store. */
    static long largest(ChannelType type) {
        return (1L << (Byte.SIZE * type.size() - (type.storage().isSigned() ? 1 : 0))) - 1;
    }

    /** Memory for some texels, all zero. */
    static MemorySegment allocate(ImageFormat format, long count) {
        long bytes = count * format.texelSize();
        return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                .asSlice(0, bytes);
    }

    /** Stores a colour, rounded and saturated. The sRGB curve is the caller's to apply. */
    void set(long texel, double[] color) {
        for (int i = 0; i < places.length; i++) {
            long offset = (texel * places.length + i) * type.size();
            long bits = encode(color[places[i]]);
            switch (type.size()) {
                case 1 -> memory.set(ValueLayout.JAVA_BYTE, offset, (byte) bits);
                case 2 -> memory.set(SHORT, offset, (short) bits);
                default -> memory.set(INT, offset, (int) bits);
            }
        }
    }

    private long encode(double value) {
        if (type == ChannelType.FLOAT) return Float.floatToRawIntBits((float) value);
        if (type == ChannelType.HALF_FLOAT) return Float.floatToFloat16((float) value);
        long whole = (long) Math.rint(type.isNormalized() ? value * largest : value);
        return Math.clamp(whole, type.storage().isSigned() ? -largest - 1 : 0, largest);
    }

    /** Sets the channels of {@code color} that the format stores, and leaves the others. */
    void get(long texel, double[] color) {
        for (int i = 0; i < places.length; i++) {
            long offset = (texel * places.length + i) * type.size();
            color[places[i]] =
                    decode(
                            switch (type.size()) {
                                case 1 -> memory.get(ValueLayout.JAVA_BYTE, offset);
                                case 2 -> memory.get(SHORT, offset);
                                default -> memory.get(INT, offset);
                            });
        }
    }

    private double decode(int signExtended) {
        if (type == ChannelType.FLOAT) return Float.intBitsToFloat(signExtended);
        if (type == ChannelType.HALF_FLOAT) return Float.float16ToFloat((short) signExtended);
        double whole = (double) (type.storage().isSigned() ? signExtended : signExtended & largest);
        return type.isNormalized() ? whole / (double) largest : whole;
    }
}
