package dev.quern.abi;

import java.util.Locale;

/** What a kernel may do with an image or a pipe, in the order of SPIR-V's access qualifiers. */
public enum Access {
    READ_ONLY,
    WRITE_ONLY,
    READ_WRITE;

    /** The OpenCL C qualifier, without underscores in front. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
