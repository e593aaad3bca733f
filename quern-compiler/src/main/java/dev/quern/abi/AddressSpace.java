package dev.quern.abi;

import java.util.Locale;

/** OpenCL's address spaces, in the order of their SPIR numbers. */
public enum AddressSpace {
    PRIVATE,
    GLOBAL,
    CONSTANT,
    LOCAL,
    GENERIC;

    /** The number in {@code addrspace(N)}. */
    public int number() {
        return ordinal();
    }

    /** The space with this SPIR number. */
    public static AddressSpace numbered(int number) {
        return values()[number];
    }

    /** The OpenCL C qualifier, without underscores. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether a pointer into {@code other} converts to a pointer into this space. */
    public boolean encloses(AddressSpace other) {
        return this == other || (this == GENERIC && other != CONSTANT);
    }
}
