package dev.quern.abi;

import java.util.Locale;

/** How a sampler reads between texels, or between mip levels. */
public enum Filter {
    NEAREST,
    LINEAR;

    /** The name on the command line. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
