package dev.quern.intel.resource;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;

import java.util.List;

/** The ways to write a sampler as a number. Only the last has a place for the mip filter. */
public enum SamplerEncoding {
    /** The sum of OpenCL C's {@code CLK_} constants. */
    SPIR,
    /** The form of IGC's older targets, and of its run-time sampler queries. */
    LEGACY,
    /** The bits of an {@link InlineSamplerState}. */
    INLINE_STATE;

    private static final int LEGACY_ADDRESSING = 0x07;
    private static final int LEGACY_NORMALIZED = 0x08;
    private static final int LEGACY_LINEAR = 0x10;
    private static final int SPIR_BITS = 6;
    private static final int LEGACY_BITS = 5;
    private static final List<Addressing> LEGACY_MODES =
            List.of(
                    Addressing.NONE,
                    Addressing.CLAMP,
                    Addressing.CLAMP_TO_EDGE,
                    Addressing.REPEAT,
                    Addressing.MIRRORED_REPEAT,
                    Addressing.MIRRORED_REPEAT_101);

    public long encode(SamplerState sampler) {
        return switch (this) {
            case SPIR -> sampler.bits() & ((1 << SPIR_BITS) - 1);
            case LEGACY ->
                    LEGACY_MODES.indexOf(sampler.addressing())
                            | (sampler.normalized() ? LEGACY_NORMALIZED : 0)
                            | (sampler.filter() == Filter.LINEAR ? LEGACY_LINEAR : 0);
            case INLINE_STATE -> InlineSamplerState.of(sampler).bits();
        };
    }

    /**
     * The sampler that a number stands for.
     *
     * @throws IllegalArgumentException if there is none
     */
    public SamplerState decode(long bits) {
        return switch (this) {
            case SPIR -> {
                if (bits >>> SPIR_BITS != 0) throw invalid(bits);
                yield SamplerState.ofBits((int) bits);
            }
            case LEGACY -> {
                int mode = (int) bits & LEGACY_ADDRESSING;
                if (bits >>> LEGACY_BITS != 0 || mode >= LEGACY_MODES.size()) throw invalid(bits);
                Filter filter = (bits & LEGACY_LINEAR) != 0 ? Filter.LINEAR : Filter.NEAREST;
                yield new SamplerState(
                        (bits & LEGACY_NORMALIZED) != 0, LEGACY_MODES.get(mode), filter);
            }
            case INLINE_STATE -> InlineSamplerState.ofBits(bits).toSampler();
        };
    }

    private IllegalArgumentException invalid(long bits) {
        return new IllegalArgumentException(
                "0x" + Long.toHexString(bits) + " is not a sampler in the " + this + " encoding");
    }
}
