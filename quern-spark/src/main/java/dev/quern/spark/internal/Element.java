package dev.quern.spark.internal;

import dev.quern.abi.ScalarType;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;

/** The numbers that Spark and OpenCL C have in common. Unsigned types take the same bits. */
public enum Element {
    BYTE(Byte.BYTES, byte.class),
    SHORT(Short.BYTES, short.class),
    INT(Integer.BYTES, int.class),
    LONG(Long.BYTES, long.class),
    FLOAT(Float.BYTES, float.class),
    DOUBLE(Double.BYTES, double.class);

    final int size;
    final Class<?> primitive;

    Element(int size, Class<?> primitive) {
        this.size = size;
        this.primitive = primitive;
    }

    static @Nullable Element of(ScalarType type) {
        return switch (type) {
            case CHAR, UCHAR -> BYTE;
            case SHORT, USHORT -> SHORT;
            case INT, UINT -> INT;
            case LONG, ULONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case BOOL, HALF -> null;
        };
    }

    DataType type() {
        return switch (this) {
            case BYTE -> DataTypes.ByteType;
            case SHORT -> DataTypes.ShortType;
            case INT -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
        };
    }

    Object newArray(int length) {
        return Array.newInstance(primitive, length);
    }

    /** The first {@code count} numbers of an array of these. */
    MemorySegment segment(Object numbers, int count) {
        MemorySegment whole =
                switch (this) {
                    case BYTE -> MemorySegment.ofArray((byte[]) numbers);
                    case SHORT -> MemorySegment.ofArray((short[]) numbers);
                    case INT -> MemorySegment.ofArray((int[]) numbers);
                    case LONG -> MemorySegment.ofArray((long[]) numbers);
                    case FLOAT -> MemorySegment.ofArray((float[]) numbers);
                    case DOUBLE -> MemorySegment.ofArray((double[]) numbers);
                };
        return whole.asSlice(0, (long) count * size);
    }
}
