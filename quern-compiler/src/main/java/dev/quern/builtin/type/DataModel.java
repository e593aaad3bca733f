package dev.quern.builtin.type;

/** Sizes and alignments, which depend on the width of the target's pointers. */
public enum DataModel {
    BITS_32(4),
    BITS_64(8);

    private final int pointerBytes;

    DataModel(int pointerBytes) {
        this.pointerBytes = pointerBytes;
    }

    public static DataModel ofPointerBits(int bits) {
        return switch (bits) {
            case 32 -> BITS_32;
            case 64 -> BITS_64;
            default -> throw new IllegalArgumentException("no pointers of " + bits + " bits");
        };
    }

    public int pointerBits() {
        return pointerBytes * 8;
    }

    /** {@code size_t} and {@code uintptr_t}. */
    public ScalarType sizeType() {
        return ScalarType.integer(pointerBytes, false);
    }

    /** {@code ptrdiff_t} and {@code intptr_t}. */
    public ScalarType ptrdiffType() {
        return ScalarType.integer(pointerBytes, true);
    }

    /** The size in bytes. As in GNU C, that of {@code void} is 1 and of a flexible array 0. */
    public long sizeOf(CType type) {
        ScalarType scalar = type.scalar();
        if (scalar != null) {
            return (long) scalar.bytes() * (type instanceof VectorType v ? v.storedLanes() : 1);
        } else if (type instanceof ArrayType array) {
            return Math.max(array.length(), 0) * sizeOf(array.element());
        } else if (type instanceof StructType struct) {
            return struct.size();
        } else if (type instanceof AtomicType atomic) {
            return atomic.value().bytes();
        }
        return type instanceof SpecialType || type instanceof FunctionType ? 1 : pointerBytes;
    }

    public int alignOf(CType type) {
        if (type instanceof ArrayType array) {
            return alignOf(array.element());
        }
        return type instanceof StructType struct ? struct.alignment() : (int) sizeOf(type);
    }

    public int alignOf(QualType type) {
        return type.alignment() != 0 ? type.alignment() : alignOf(type.type());
    }
}
