package dev.quern.runtime.picture;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ScalarType;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Converts between texels in host memory and colours, which are red, green, blue and alpha. */
public final class Texels {
    static final int ALPHA = 3;

    private static final ValueLayout.OfShort SHORT =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final ScalarType type;
    private final boolean isNormalized;
    private final MemorySegment memory;

    /** For each stored channel, its place in a colour. */
    private final int[] places;

    private final long largest;

    private Texels(ScalarType type, boolean isNormalized, int[] places, MemorySegment memory) {
        this.type = type;
        this.isNormalized = isNormalized;
        this.memory = memory;
        this.places = places;
        this.largest = largest(type);
    }

    /** The texels of an image. */
    public Texels(ImageFormat format, MemorySegment memory) {
        this(format.type().storage(), format.type().isNormalized(), places(format.order()), memory);
    }

    /** Plain numbers, 1 to 4 to a pixel: grey, grey and alpha, RGB, or RGBA. */
    public Texels(ScalarType type, int channels, MemorySegment memory) {
        this(type, false, places(channels), memory);
    }

    private static int[] places(ChannelOrder order) {
        return switch (order) {
            case R, INTENSITY, LUMINANCE, DEPTH -> places(1);
            case A -> new int[] {ALPHA};
            case RG -> new int[] {0, 1};
            case RGBA, SRGBA -> places(4);
            case BGRA, SBGRA -> new int[] {2, 1, 0, ALPHA};
        };
    }

    private static int[] places(int channels) {
        return switch (channels) {
            case 1 -> new int[] {0};
            case 2 -> new int[] {0, ALPHA};
            case 3 -> new int[] {0, 1, 2};
            default -> new int[] {0, 1, 2, ALPHA};
        };
    }

    /** The stored value of white: an integer type's largest, as far as a long goes, and else 1. */
    static long largest(ScalarType type) {
        if (type.isFloat()) return 1;
        int bits = Byte.SIZE * type.size() - (type.isSigned() ? 1 : 0);
        return -1L >>> (Long.SIZE - Math.min(bits, Long.SIZE - 1));
    }

    /** Memory for some texels, all zero. */
    public static MemorySegment allocate(ImageFormat format, long count) {
        return allocate(count * format.texelSize());
    }

    /**
     * One texel, as a kernel's write would convert a colour.
     *
     * @param color red, green, blue and alpha, or one value for all four
     */
    public static MemorySegment ofColor(ImageFormat format, double... color) {
        ChannelOrder order = format.order();
        boolean curved = order == ChannelOrder.SRGBA || order == ChannelOrder.SBGRA;
        var stored = new double[4];
        for (int c = 0; c < 4; c++) {
            double value = color[c % color.length];
            stored[c] = curved && c < ALPHA ? toSrgb(value) : value;
        }
        MemorySegment texel = allocate(format, 1);
        new Texels(format, texel).set(0, stored);
        return texel;
    }

    private static double toSrgb(double linear) {
        return linear < 0.0031308 ? 12.92 * linear : 1.055 * Math.pow(linear, 1 / 2.4) - 0.055;
    }

    private static MemorySegment allocate(long bytes) {
        return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                .asSlice(0, bytes);
    }

    ScalarType type() {
        return type;
    }

    /** Whether colours are whole numbers, as opposed to fractions of white. */
    boolean isInteger() {
        return !isNormalized && !type.isFloat();
    }

    /** The places of a colour that a picture of these texels has, in the order of its channels. */
    int[] pictured() {
        boolean isGrey = places.length == 1 || places[1] == ALPHA;
        return isGrey || places.length == 3 ? places.clone() : places(4);
    }

    /** Stores a colour, rounded and saturated. The sRGB curve is the caller's to apply. */
    public void set(long texel, double[] color) {
        for (int i = 0; i < places.length; i++) {
            long offset = (texel * places.length + i) * type.size();
            long bits = encode(color[places[i]]);
            switch (type.size()) {
                case 1 -> memory.set(ValueLayout.JAVA_BYTE, offset, (byte) bits);
                case 2 -> memory.set(SHORT, offset, (short) bits);
                case 4 -> memory.set(INT, offset, (int) bits);
                default -> memory.set(LONG, offset, bits);
            }
        }
    }

    private long encode(double value) {
        if (type == ScalarType.FLOAT) return Float.floatToRawIntBits((float) value);
        if (type == ScalarType.HALF) return Float.floatToFloat16((float) value);
        if (type == ScalarType.DOUBLE) return Double.doubleToRawLongBits(value);
        long whole = (long) Math.rint(isNormalized ? value * (double) largest : value);
        return Math.clamp(whole, type.isSigned() ? -largest - 1 : 0, largest);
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
                                case 4 -> memory.get(INT, offset);
                                default -> memory.get(LONG, offset);
                            });
        }
    }

    private double decode(long signExtended) {
        if (type == ScalarType.FLOAT) return Float.intBitsToFloat((int) signExtended);
        if (type == ScalarType.HALF) return Float.float16ToFloat((short) signExtended);
        if (type == ScalarType.DOUBLE) return Double.longBitsToDouble(signExtended);
        double whole = (double) (type.isSigned() ? signExtended : signExtended & largest);
        return isNormalized ? whole / (double) largest : whole;
    }

    /** A copy of some texels with the channels of a picture, and the same type. */
    MemorySegment asPictured(long first, long count) {
        int[] channels = pictured();
        MemorySegment copy = allocate(count * channels.length * type.size());
        var target = new Texels(type, isNormalized, channels, copy);
        double[] color = {0, 0, 0, isInteger() ? (double) largest : 1};
        for (long i = 0; i < count; i++) {
            get(first + i, color);
            target.set(i, color);
        }
        return copy;
    }
}
