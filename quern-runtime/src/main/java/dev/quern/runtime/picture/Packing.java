package dev.quern.runtime.picture;

import dev.quern.abi.ImageFormat;
import dev.quern.abi.ScalarType;

import org.jspecify.annotations.Nullable;

/** The texels whose channels are a picture's own samples, so that they need only be moved. */
enum Packing {
    GREY8(1),
    GREY16(2),
    RGBA8(4),
    /** As a little-endian number, this is Java's ARGB. */
    BGRA8(4),
    RGBA16(8);

    static final int OPAQUE = 0xFF00_0000;

    /** Of a texel, in bytes. */
    final int size;

    Packing(int size) {
        this.size = size;
    }

    static @Nullable Packing of(ImageFormat format) {
        boolean hasBytes = format.type().storage() == ScalarType.UCHAR;
        if (!hasBytes && format.type().storage() != ScalarType.USHORT) return null;
        return switch (format.order()) {
            case R, INTENSITY, LUMINANCE, DEPTH -> hasBytes ? GREY8 : GREY16;
            case RGBA, SRGBA -> hasBytes ? RGBA8 : RGBA16;
            case BGRA, SBGRA -> BGRA8;
            case A, RG -> null;
        };
    }

    /** Turns {@link #RGBA8} into {@link #BGRA8}, or the reverse. */
    static void swapRedAndBlue(int[] texels, int from, int to) {
        for (int i = from; i < to; i++) {
            int texel = texels[i];
            texels[i] = (texel & 0xFF00_FF00) | ((texel >>> 16) & 0xFF) | ((texel & 0xFF) << 16);
        }
    }

    /** An opaque grey of 8 bits, in either order. */
    static int grey8(int shade) {
        return OPAQUE | (shade << 16) | (shade << 8) | shade;
    }

    static long grey16(long shade) {
        return 0xFFFF_0000_0000_0000L | (shade * 0x1_0001_0001L);
    }
}
