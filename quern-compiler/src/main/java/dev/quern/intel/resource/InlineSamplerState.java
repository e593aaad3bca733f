package dev.quern.intel.resource;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;

import java.util.List;

/**
 * IGC's 64-bit description of a literal sampler, which can say more than OpenCL can. The constants
 * of each enum are in the order of their codes.
 */
public record InlineSamplerState(
        Wrap x,
        Wrap y,
        Wrap z,
        TexelFilter magFilter,
        TexelFilter minFilter,
        MipFilter mipFilter,
        boolean normalized,
        Compare compare) {
    private static final int USED_BITS = 20;

    /** The hardware's addressing modes. */
    public enum Wrap {
        WRAP,
        CLAMP,
        MIRROR,
        BORDER,
        MIRROR_ONCE,
        MIRROR_101
    }

    /** The filters that fit the two bits of their field. */
    public enum TexelFilter {
        POINT,
        LINEAR,
        ANISOTROPIC,
        GAUSSIAN_QUAD
    }

    /** How mip levels are combined. */
    public enum MipFilter {
        POINT,
        LINEAR,
        NONE
    }

    /** The test of a depth-comparing sampler. */
    public enum Compare {
        NONE,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        EQUAL,
        NOT_EQUAL,
        ALWAYS,
        NEVER
    }

    /** The state of an OpenCL sampler. The hardware has no mode for {@code NONE}, so it clamps. */
    public static InlineSamplerState of(SamplerState sampler) {
        Wrap wrap =
                switch (sampler.addressing()) {
                    case NONE, CLAMP_TO_EDGE -> Wrap.CLAMP;
                    case CLAMP -> Wrap.BORDER;
                    case REPEAT -> Wrap.WRAP;
                    case MIRRORED_REPEAT -> Wrap.MIRROR;
                    case MIRRORED_REPEAT_101 -> Wrap.MIRROR_101;
                };
        var filter = sampler.filter() == Filter.LINEAR ? TexelFilter.LINEAR : TexelFilter.POINT;
        var mip = sampler.mipFilter() == Filter.LINEAR ? MipFilter.LINEAR : MipFilter.NONE;
        return new InlineSamplerState(
                wrap, wrap, wrap, filter, filter, mip, sampler.normalized(), Compare.NONE);
    }

    /**
     * Reads the 64-bit form.
     *
     * @throws IllegalArgumentException if a field has no such code, or a reserved bit is set
     */
    public static InlineSamplerState ofBits(long bits) {
        if (bits >>> USED_BITS != 0) throw invalid(bits);
        return new InlineSamplerState(
                field(bits, 0, 3, List.of(Wrap.values())),
                field(bits, 3, 3, List.of(Wrap.values())),
                field(bits, 6, 3, List.of(Wrap.values())),
                field(bits, 9, 2, List.of(TexelFilter.values())),
                field(bits, 11, 2, List.of(TexelFilter.values())),
                field(bits, 13, 2, List.of(MipFilter.values())),
                field(bits, 15, 1, List.of(false, true)),
                field(bits, 16, 4, List.of(Compare.values())));
    }

    private static <V> V field(long bits, int start, int width, List<V> meanings) {
        int code = (int) (bits >> start) & ((1 << width) - 1);
        if (code >= meanings.size()) throw invalid(bits);
        return meanings.get(code);
    }

    private static IllegalArgumentException invalid(long bits) {
        return new IllegalArgumentException(
                "0x" + Long.toHexString(bits) + " is not an inline sampler state");
    }

    public long bits() {
        return x.ordinal()
                | y.ordinal() << 3
                | z.ordinal() << 6
                | magFilter.ordinal() << 9
                | minFilter.ordinal() << 11
                | mipFilter.ordinal() << 13
                | (normalized ? 1 << 15 : 0)
                | compare.ordinal() << 16;
    }

    /**
     * The OpenCL sampler that does the same.
     *
     * @throws IllegalArgumentException if there is none
     */
    public SamplerState toSampler() {
        boolean alike = x == y && y == z && magFilter == minFilter;
        if (!alike || compare != Compare.NONE || magFilter.compareTo(TexelFilter.LINEAR) > 0) {
            throw notInOpenCl();
        }
        Addressing addressing =
                switch (x) {
                    case WRAP -> Addressing.REPEAT;
                    case CLAMP -> Addressing.CLAMP_TO_EDGE;
                    case MIRROR -> Addressing.MIRRORED_REPEAT;
                    case BORDER -> Addressing.CLAMP;
                    case MIRROR_101 -> Addressing.MIRRORED_REPEAT_101;
                    case MIRROR_ONCE -> throw notInOpenCl();
                };
        return new SamplerState(
                normalized,
                addressing,
                magFilter == TexelFilter.LINEAR ? Filter.LINEAR : Filter.NEAREST,
                mipFilter == MipFilter.LINEAR ? Filter.LINEAR : Filter.NEAREST);
    }

    private IllegalArgumentException notInOpenCl() {
        return new IllegalArgumentException("OpenCL has no sampler for " + this);
    }
}
