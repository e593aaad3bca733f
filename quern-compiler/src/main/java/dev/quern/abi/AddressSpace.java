package dev.quern.abi;

import java.util.Locale;

/** The kinds of memory of OpenCL, in the order of their SPIR numbers. */
public enum AddressSpace {
    PRIVATE,
    GLOBAL,
    CONSTANT,
    LOCAL,
    GENERIC;

    /** The space that SPIR gives this number. */
    public static AddressSpace of(int number) {
        return values()[number];
    }

    /** The number in {@code addrspace(N)}. */
    public int number() {
        return ordinal();
    }

    /** The qualifier in OpenCL C, without underscores. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether a pointer into {@code other} converts to a pointer into this space. */
    public boolean encloses(AddressSpace other) {
        return this == other || (this == GENERIC && other != CONSTANT);
    }
}
