package dev.quern.builtin.family;

/** A rounding mode, as the suffix of a builtin's name gives it. */
enum Rounding {
    /** No suffix: toward zero for an integer result, else to the nearest. */
    DEFAULT(""),
    NEAREST_EVEN("_rte"),
    TOWARD_ZERO("_rtz"),
    UPWARD("_rtp"),
    DOWNWARD("_rtn");

    final String suffix;

    Rounding(String suffix) {
        this.suffix = suffix;
    }

    static Rounding endingOf(String name) {
        for (Rounding rounding : values()) {
            if (rounding != DEFAULT && name.endsWith(rounding.suffix)) return rounding;
        }
        return DEFAULT;
    }

    /** A name that ends in this mode's suffix, without it. */
    String strip(String name) {
        return name.substring(0, name.length() - suffix.length());
    }

    boolean isDirected() {
        return this != DEFAULT && this != NEAREST_EVEN;
    }
}
