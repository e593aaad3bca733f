package dev.quern.abi;

import java.util.Locale;

/** What a sampler reads outside an image, in the order of the SPIR encoding. */
public enum Addressing {
    /** The kernel promises to stay inside. If it does not, it gets the edge texel. */
    NONE,
    CLAMP_TO_EDGE,
    /** The border colour: zeros, with an alpha of 1 if the format has no alpha. */
    CLAMP,
    REPEAT,
    MIRRORED_REPEAT,
    /** Mirrors about the middle of the edge texel, so that it does not appear twice. */
    MIRRORED_REPEAT_101;

    /** The name on the command line. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
