package dev.quern.fuzz.kernel;

/** An integer expression known to be at least 0 and below {@code bound}. */
record Index(Code code, int bound, boolean uniform) {
    static Index named(String name, int bound, boolean uniform) {
        return new Index(Code.of(Code.INDEX, name), bound, uniform);
    }

    static Index constant(int value) {
        return named(Integer.toString(value), value + 1, true);
    }

    /** A function of this index, which is {@code $0}, and of uniform values. */
    Index map(int newBound, String template, Object other) {
        return new Index(Code.of(Code.INDEX, template, code, other), newBound, uniform);
    }

    Index combine(int newBound, String template, Index other) {
        Code both = Code.of(Code.INDEX, template, code, other.code);
        return new Index(both, newBound, uniform && other.uniform);
    }
}
