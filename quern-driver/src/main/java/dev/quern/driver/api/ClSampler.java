package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;
import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;

import java.util.List;

/** A {@code cl_sampler}. */
final class ClSampler extends ClObject {
    /** From {@code CL_ADDRESS_NONE} and {@code CL_FILTER_NEAREST} on. */
    private static final List<Addressing> ADDRESSINGS =
            List.of(
                    Addressing.NONE,
                    Addressing.CLAMP_TO_EDGE,
                    Addressing.CLAMP,
                    Addressing.REPEAT,
                    Addressing.MIRRORED_REPEAT);

    private static final List<Filter> FILTERS = List.of(Filter.NEAREST, Filter.LINEAR);

    final SamplerState state;
    private final ClContext context;
    private final PropertyList properties;

    private ClSampler(ClContext context, SamplerState state, PropertyList properties) {
        super(context);
        this.context = context;
        this.state = state;
        this.properties = properties;
    }

    static ClSampler of(long handle) {
        if (Handles.find(handle) instanceof ClSampler sampler) return sampler;
        throw Handles.invalid(CL_INVALID_SAMPLER, handle, "sampler");
    }

    static ClSampler create(Call call) {
        ClContext context = ClContext.of(call.word(0));
        context.requireImages();
        return new ClSampler(
                context,
                state(call.flag(1), call.integer(2), call.integer(3), CL_FILTER_NEAREST),
                PropertyList.NONE);
    }

    static ClSampler createWithProperties(Call call) {
        ClContext context = ClContext.of(call.word(0));
        context.requireImages();
        var given =
                PropertyList.read(
                        call.word(1),
                        CL_INVALID_VALUE,
                        CL_SAMPLER_NORMALIZED_COORDS,
                        CL_SAMPLER_ADDRESSING_MODE,
                        CL_SAMPLER_FILTER_MODE,
                        CL_SAMPLER_MIP_FILTER_MODE,
                        CL_SAMPLER_LOD_MIN,
                        CL_SAMPLER_LOD_MAX);
        long normalized = given.get(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
        require(
                normalized == CL_TRUE || normalized == CL_FALSE,
                CL_INVALID_VALUE,
                "a cl_bool is 0 or 1");
        require(
                level(given, CL_SAMPLER_LOD_MIN, 0) <= 0
                        && level(given, CL_SAMPLER_LOD_MAX, Float.MAX_VALUE) >= Integer.SIZE,
                CL_INVALID_OPERATION,
                "no device can limit a sampler's mip levels");
        SamplerState state =
                state(
                        normalized == CL_TRUE,
                        given.get(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                        given.get(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST),
                        given.get(CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_NEAREST));
        return new ClSampler(context, state, given);
    }

    private static float level(PropertyList given, int name, float otherwise) {
        return Float.intBitsToFloat((int) given.get(name, Float.floatToIntBits(otherwise)));
    }

    private static SamplerState state(
            boolean normalized, long addressing, long filter, long mipFilter) {
        return new SamplerState(
                normalized,
                choose(ADDRESSINGS, CL_ADDRESS_NONE, addressing),
                choose(FILTERS, CL_FILTER_NEAREST, filter),
                choose(FILTERS, CL_FILTER_NEAREST, mipFilter));
    }

    private static <T> T choose(List<T> modes, int first, long code) {
        if (code >= first && code < first + modes.size()) return modes.get((int) code - first);
        throw Refusal.unknown(CL_INVALID_VALUE, "sampler mode", code);
    }

    static void getInfo(Call call) {
        ClSampler sampler = of(call.word(0));
        SamplerState state = sampler.state;
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_SAMPLER_REFERENCE_COUNT -> sampler.referenceCount();
                    case CL_SAMPLER_CONTEXT -> Answer.words(sampler.context.handle());
                    case CL_SAMPLER_NORMALIZED_COORDS -> Answer.bool(state.normalized());
                    case CL_SAMPLER_ADDRESSING_MODE ->
                            Answer.ints(CL_ADDRESS_NONE + ADDRESSINGS.indexOf(state.addressing()));
                    case CL_SAMPLER_FILTER_MODE ->
                            Answer.ints(CL_FILTER_NEAREST + FILTERS.indexOf(state.filter()));
                    case CL_SAMPLER_MIP_FILTER_MODE ->
                            Answer.ints(CL_FILTER_NEAREST + FILTERS.indexOf(state.mipFilter()));
                    case CL_SAMPLER_LOD_MIN -> Answer.ints(Float.floatToIntBits(0));
                    case CL_SAMPLER_LOD_MAX -> Answer.ints(Float.floatToIntBits(Float.MAX_VALUE));
                    case CL_SAMPLER_PROPERTIES -> sampler.properties.answer();
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    @Override
    ClContext context() {
        return context;
    }
}
