package dev.quern.runtime;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;

/**
 * The argument for a {@code sampler_t} parameter. It is a plain value, which belongs to no device
 * and needs no closing: {@code Sampler.linear(Addressing.REPEAT).normalized()}.
 */
public record Sampler(SamplerState state) {
    /** Reads the texel that a coordinate lies in. Coordinates are in texels. */
    public static Sampler nearest(Addressing addressing) {
        return new Sampler(new SamplerState(false, addressing, Filter.NEAREST));
    }

    /** Blends the texels around a coordinate. Coordinates are in texels. */
    public static Sampler linear(Addressing addressing) {
        return new Sampler(new SamplerState(false, addressing, Filter.LINEAR));
    }

    /** This sampler with coordinates that run from 0 to 1. */
    public Sampler normalized() {
        return new Sampler(
                new SamplerState(true, state.addressing(), state.filter(), state.mipFilter()));
    }

    /** This sampler with another filter between mip levels, which is otherwise nearest. */
    public Sampler withMipFilter(Filter mipFilter) {
        return new Sampler(
                new SamplerState(
                        state.normalized(), state.addressing(), state.filter(), mipFilter));
    }
}
