package dev.quern.abi;

/**
 * The facts about an image that software sampling asks for. The second operand of the IR's {@code
 * quern.image_info} is one of these, by its {@link #number}.
 */
public enum ImageField {
    /** The {@link ChannelOrder#code}. */
    CHANNEL_ORDER,
    /** The {@link ChannelType#code}. */
    CHANNEL_TYPE,
    WIDTH,
    HEIGHT,
    DEPTH,
    LAYERS,
    MIP_LEVELS,
    ROW_LENGTH;

    private static final ImageField[] BY_NUMBER = values();

    public int number() {
        return ordinal();
    }

    public static ImageField numbered(int number) {
        return BY_NUMBER[number];
    }

    /** Whether a device should compile a kernel anew for each value. The rest vary freely. */
    public boolean isFormat() {
        return this == CHANNEL_ORDER || this == CHANNEL_TYPE;
    }
}
