package dev.quern.abi;

import java.util.Locale;

/** The scalar types of OpenCL C. */
public enum ScalarType {
    BOOL(1),
    CHAR(1),
    UCHAR(1),
    SHORT(2),
    USHORT(2),
    INT(4),
    UINT(4),
    LONG(8),
    ULONG(8),
    HALF(2),
    FLOAT(4),
    DOUBLE(8);

    private final int size;

    ScalarType(int size) {
        this.size = size;
    }

    /** The size in bytes. */
    public int size() {
        return size;
    }

    public boolean isFloat() {
        return this == HALF || this == FLOAT || this == DOUBLE;
    }

    /** Whether this is a signed integer type. */
    public boolean isSigned() {
        return this == CHAR || this == SHORT || this == INT || this == LONG;
    }

    /** The type's name in OpenCL C. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
