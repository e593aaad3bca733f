package dev.quern.abi;

/** Which channels a texel stores, and in what order. */
public enum ChannelOrder {
    R("R", 0x10B0, 1),
    A("A", 0x10B1, 1),
    RG("RG", 0x10B2, 2),
    RGBA("RGBA", 0x10B5, 4),
    BGRA("BGRA", 0x10B6, 4),
    /** One value that is read as all four channels. */
    INTENSITY("INTENSITY", 0x10B8, 1),
    /** One value that is read as red, green and blue. */
    LUMINANCE("LUMINANCE", 0x10B9, 1),
    DEPTH("DEPTH", 0x10BD, 1),
    /** Colours are stored with the sRGB curve, and kernels see them linear. */
    SRGBA("sRGBA", 0x10C1, 4),
    SBGRA("sBGRA", 0x10C2, 4);

    private final String spelling;
    private final int code;
    private final int channels;

    ChannelOrder(String spelling, int code, int channels) {
        this.spelling = spelling;
        this.code = code;
        this.channels = channels;
    }

    /** OpenCL's name without its {@code CL_}. */
    public String spelling() {
        return spelling;
    }

    /** The value of OpenCL's constant. */
    public int code() {
        return code;
    }

    /** The number of values stored for a texel. */
    public int channels() {
        return channels;
    }

    /** Whether OpenCL defines this order for channels of the given type. */
    public boolean allows(ChannelType type) {
        return switch (this) {
            case R, A, RG, RGBA -> true;
            case BGRA -> type.size() == 1;
            case INTENSITY, LUMINANCE -> !type.isInteger();
            case DEPTH -> type == ChannelType.UNORM_INT16 || type == ChannelType.FLOAT;
            case SRGBA, SBGRA -> type == ChannelType.UNORM_INT8;
        };
    }
}
