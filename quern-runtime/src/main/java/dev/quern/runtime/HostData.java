package dev.quern.runtime;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.Consumer;

/** Turns NIO buffers into segments whose numbers have the device's byte order. */
final class HostData {
    private HostData() {}

    /** The remaining elements, copied only if their bytes need swapping. */
    static MemorySegment of(java.nio.Buffer data) {
        MemorySegment segment = MemorySegment.ofBuffer(data);
        ValueLayout element = element(data);
        if (element.order() == ByteOrder.LITTLE_ENDIAN) return segment;
        MemorySegment swapped = scratch(segment.byteSize());
        swap(segment, swapped, element);
        return swapped;
    }

    /** Sets the remaining elements to what {@code reader} puts in a segment of their size. */
    static void readInto(java.nio.Buffer data, Consumer<MemorySegment> reader) {
        MemorySegment segment = MemorySegment.ofBuffer(data);
        ValueLayout element = element(data);
        if (element.order() == ByteOrder.LITTLE_ENDIAN) {
            reader.accept(segment);
            return;
        }
        MemorySegment unswapped = scratch(segment.byteSize());
        reader.accept(unswapped);
        swap(unswapped, segment, element);
    }

    private static MemorySegment scratch(long size) {
        return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(size, 8))])
                .asSlice(0, size);
    }

    private static void swap(MemorySegment from, MemorySegment to, ValueLayout bigEndian) {
        ValueLayout littleEndian = bigEndian.withOrder(ByteOrder.LITTLE_ENDIAN);
        long count = from.byteSize() / bigEndian.byteSize();
        MemorySegment.copy(from, bigEndian, 0, to, littleEndian, 0, count);
    }

    private static ValueLayout element(java.nio.Buffer data) {
        return switch (data) {
            case ShortBuffer shorts -> ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(shorts.order());
            case CharBuffer chars -> ValueLayout.JAVA_CHAR_UNALIGNED.withOrder(chars.order());
            case IntBuffer ints -> ValueLayout.JAVA_INT_UNALIGNED.withOrder(ints.order());
            case LongBuffer longs -> ValueLayout.JAVA_LONG_UNALIGNED.withOrder(longs.order());
            case FloatBuffer floats -> ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(floats.order());
            case DoubleBuffer reals -> ValueLayout.JAVA_DOUBLE_UNALIGNED.withOrder(reals.order());
            default -> ValueLayout.JAVA_BYTE.withOrder(ByteOrder.LITTLE_ENDIAN);
        };
    }
}
