package dev.quern.abi;

/**
 * What a sampler does.
 *
 * @param normalized whether coordinates run from 0 to 1, and not from 0 to the image's size
 * @param mipFilter only a host can choose {@code LINEAR}: OpenCL C has no constant for it
 */
public record SamplerState(
        boolean normalized, Addressing addressing, Filter filter, Filter mipFilter) {
    private static final int NORMALIZED = 0x01;
    private static final int ADDRESSING = 0x0E;
    private static final int NEAREST = 0x10;
    private static final int LINEAR = 0x20;
    private static final int MIP_LINEAR = 0x40;

    public SamplerState(boolean normalized, Addressing addressing, Filter filter) {
        this(normalized, addressing, filter, Filter.NEAREST);
    }

    /**
     * The sampler as kernels see it: the SPIR encoding, which is the sum of OpenCL C's {@code CLK_}
     * constants, plus 0x40 for a linear mip filter.
     */
    public int bits() {
        return (normalized ? NORMALIZED : 0)
                | addressing.ordinal() << 1
                | (filter == Filter.LINEAR ? LINEAR : NEAREST)
                | (mipFilter == Filter.LINEAR ? MIP_LINEAR : 0);
    }

    /** Whether {@link #ofBits} accepts these bits. */
    public static boolean isValid(int bits) {
        return (bits & ~(NORMALIZED | ADDRESSING | NEAREST | LINEAR | MIP_LINEAR)) == 0
                && (bits & ADDRESSING) >> 1 < Addressing.values().length
                && (bits & (NEAREST | LINEAR)) != (NEAREST | LINEAR);
    }

    /** The inverse of {@link #bits}. A literal that names no filter is nearest. */
    public static SamplerState ofBits(int bits) {
        if (!isValid(bits)) {
            throw new IllegalArgumentException(
                    "0x" + Integer.toHexString(bits) + " is not a sampler");
        }
        return new SamplerState(
                (bits & NORMALIZED) != 0,
                Addressing.values()[(bits & ADDRESSING) >> 1],
                (bits & LINEAR) != 0 ? Filter.LINEAR : Filter.NEAREST,
                (bits & MIP_LINEAR) != 0 ? Filter.LINEAR : Filter.NEAREST);
    }

    /** The sampler as the command line spells it. */
    @Override
    public String toString() {
        return filter.keyword()
                + ","
                + addressing.keyword()
                + (normalized ? ",normalized" : "")
                + (mipFilter == Filter.LINEAR ? ",mip_linear" : "");
    }
}
