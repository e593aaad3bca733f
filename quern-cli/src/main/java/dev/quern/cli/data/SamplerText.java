package dev.quern.cli.data;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;

import org.jspecify.annotations.Nullable;

import java.util.Locale;

/** Reads a sampler as the command line spells it, such as {@code linear,repeat,normalized}. */
public final class SamplerText {
    public static final String FORMS =
            "nearest or linear; none, clamp, clamp_to_edge, repeat, mirrored_repeat or"
                    + " mirrored_repeat_101; normalized if so; joined by commas";

    private SamplerText() {}

    /** What the text leaves out is nearest, clamp_to_edge and unnormalized. */
    public static SamplerState parse(String text) {
        Filter filter = null;
        Addressing addressing = null;
        boolean normalized = false;
        Filter mipFilter = Filter.NEAREST;
        for (String part : text.split(",", -1)) {
            String word = part.strip().toLowerCase(Locale.ROOT);
            Filter asFilter = Names.find(Filter.values(), word);
            Addressing asAddressing = Names.find(Addressing.values(), word);
            if (asFilter != null) filter = once(filter, asFilter, "filter");
            else if (asAddressing != null)
                addressing = once(addressing, asAddressing, "addressing mode");
            else if (word.equals("normalized")) normalized = true;
            else if (word.equals("mip_linear")) mipFilter = Filter.LINEAR;
            else
                throw new DataException(
                        "'" + part + "' is not part of a sampler, which is " + FORMS);
        }
        return new SamplerState(
                normalized,
                addressing == null ? Addressing.CLAMP_TO_EDGE : addressing,
                filter == null ? Filter.NEAREST : filter,
                mipFilter);
    }

    private static <E> E once(@Nullable E earlier, E value, String what) {
        if (earlier != null) throw new DataException("a sampler has only one " + what);
        return value;
    }
}
