package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

/** The built-in numbers, in order of conversion rank. */
public enum ScalarType implements CType {
    BOOL("bool", 1, false),
    CHAR("char", 1, true),
    UCHAR("uchar", 1, false),
    SHORT("short", 2, true),
    USHORT("ushort", 2, false),
    INT("int", 4, true),
    UINT("uint", 4, false),
    LONG("long", 8, true),
    ULONG("ulong", 8, false),
    HALF("half", 2, true),
    FLOAT("float", 4, true),
    DOUBLE("double", 8, true);

    private final String spelling;
    private final int bytes;
    private final boolean signed;

    ScalarType(String spelling, int bytes, boolean signed) {
        this.spelling = spelling;
        this.bytes = bytes;
        this.signed = signed;
    }

    /** The type that OpenCL C spells this way, or null. */
    public static @Nullable ScalarType named(String name) {
        for (ScalarType type : values()) {
            if (type.spelling.equals(name)) {
                return type;
            }
        }
        return null;
    }

    /** The integer type of 1, 2, 4 or 8 bytes. */
    public static ScalarType integer(int bytes, boolean signed) {
        return switch (bytes) {
            case 1 -> signed ? CHAR : UCHAR;
            case 2 -> signed ? SHORT : USHORT;
            case 4 -> signed ? INT : UINT;
            case 8 -> signed ? LONG : ULONG;
            default -> throw new IllegalArgumentException("no integer of " + bytes + " bytes");
        };
    }

    public int bytes() {
        return bytes;
    }

    /** The width in memory; 8 for {@code bool}. */
    public int bits() {
        return bytes * 8;
    }

    /** Whether the type has negative values, as all floating types do. */
    public boolean isSigned() {
        return signed;
    }

    /** The signed integer type of the same size. */
    public ScalarType toSigned() {
        return integer(bytes, true);
    }

    /** The unsigned integer type of the same size. */
    public ScalarType toUnsigned() {
        return integer(bytes, false);
    }

    /** This type for one lane, else a vector of it. */
    public CType withLanes(int lanes) {
        return lanes == 1 ? this : new VectorType(this, lanes);
    }

    @Override
    public ScalarType scalar() {
        return this;
    }

    @Override
    public boolean isInteger() {
        return !isFloating();
    }

    @Override
    public boolean isFloating() {
        return this == HALF || this == FLOAT || this == DOUBLE;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
