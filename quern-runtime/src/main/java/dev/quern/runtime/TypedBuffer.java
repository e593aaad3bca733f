package dev.quern.runtime;

import dev.quern.runtime.core.MemoryView;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * A buffer of numbers or of records, as {@link TypedKernels} take. A record lies as its struct
 * would, with {@link Layout} for what Java's types cannot say.
 *
 * <p>Indices and lengths count elements. The methods of {@link Buffer} still count bytes.
 *
 * @param <E> {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float}, {@code
 *     Double} or a record
 */
public final class TypedBuffer<E> extends Buffer {
    /** Records cross in pieces, so that no second copy of a large buffer is made. */
    private static final int PIECE_BYTES = 1 << 20;

    private final Class<E> type;
    private final Elements elements;

    private TypedBuffer(Device device, MemoryView view, Class<E> type) {
        super(device, view, view.size());
        this.type = type;
        elements = Elements.of(type);
    }

    TypedBuffer(Buffer whole, long offset, long size, Class<E> type) {
        super(whole, offset, size);
        this.type = boxed(type);
        elements = Elements.of(this.type);
        if (size % elements.size() != 0) {
            throw new ArgumentException(
                    "a buffer of %s bytes is no array of %s, which takes %s"
                            .formatted(size, type.getSimpleName(), elements.size()));
        }
    }

    @SuppressWarnings("unchecked") // float.class is a Class<Float> too.
    private static <E> Class<E> boxed(Class<E> type) {
        return type.isPrimitive()
                ? (Class<E>) MethodType.methodType(type).wrap().returnType()
                : type;
    }

    /**
     * A buffer of {@code length} elements, whose bytes are all zero.
     *
     * @throws ArgumentException if the type has no layout
     * @throws DeviceException if the device has no room for it
     */
    public static <E> TypedBuffer<E> allocate(Device device, Class<E> type, long length) {
        Class<E> box = boxed(type);
        int size = Elements.of(box).size();
        if (length < 0 || length > Long.MAX_VALUE / size)
            throw new ArgumentException("a buffer cannot have " + length + " elements");
        return device.allocate(length * size, view -> new TypedBuffer<>(device, view, box));
    }

    /** A buffer with a copy of the array. */
    public static TypedBuffer<Byte> of(Device device, byte[] data) {
        return copyOf(device, Byte.class, data.length, MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public static TypedBuffer<Short> of(Device device, short[] data) {
        return copyOf(device, Short.class, data.length, MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public static TypedBuffer<Integer> of(Device device, int[] data) {
        return copyOf(device, Integer.class, data.length, MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public static TypedBuffer<Long> of(Device device, long[] data) {
        return copyOf(device, Long.class, data.length, MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public static TypedBuffer<Float> of(Device device, float[] data) {
        return copyOf(device, Float.class, data.length, MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public static TypedBuffer<Double> of(Device device, double[] data) {
        return copyOf(device, Double.class, data.length, MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the records. */
    public static <R extends Record> TypedBuffer<R> of(Device device, R[] records) {
        Class<?> type = Objects.requireNonNull(records.getClass().getComponentType());
        List<R> list = Arrays.asList(records);
        return type.isRecord() ? copyOf(device, type, list) : of(device, list);
    }

    /** A buffer with a copy of the records, which are of one class. There must be at least one. */
    public static <R extends Record> TypedBuffer<R> of(Device device, List<R> records) {
        if (records.isEmpty()) {
            throw new ArgumentException(
                    "an empty list does not show its type; use an array or TypedBuffer.allocate");
        }
        R first = records.getFirst();
        if (first == null) throw new ArgumentException("element 0 is null");
        return copyOf(device, first.getClass(), records);
    }

    private static <E> TypedBuffer<E> copyOf(
            Device device, Class<E> type, int length, MemorySegment data) {
        TypedBuffer<E> buffer = allocate(device, type, length);
        buffer.write(0, data);
        return buffer;
    }

    @SuppressWarnings("unchecked") // setAll holds each element to the class.
    private static <R> TypedBuffer<R> copyOf(Device device, Class<?> type, List<R> records) {
        TypedBuffer<R> buffer = allocate(device, (Class<R>) type, records.size());
        try {
            buffer.setAll(0, records);
            return buffer;
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
    }

    /** The class of the elements. */
    public Class<E> type() {
        return type;
    }

    /** The number of elements. */
    public long length() {
        return size() / elements.size();
    }

    /** A {@linkplain #slice slice} of {@code count} elements. */
    public TypedBuffer<E> range(long index, long count) {
        requireElements(index, count);
        return slice(index * elements.size(), count * elements.size(), type);
    }

    /** A slice that holds whole elements keeps their type. */
    @Override
    public Buffer slice(long offset, long size) {
        boolean isWhole = offset % elements.size() == 0 && size % elements.size() == 0;
        return isWhole ? slice(offset, size, type) : super.slice(offset, size);
    }

    /** A copy of one element. */
    public E get(long index) {
        return getAll(index, 1).getFirst();
    }

    /** Replaces one element. */
    public void set(long index, E value) {
        setAll(index, Collections.singletonList(value));
    }

    /** A copy of {@code count} elements. */
    public List<E> getAll(long index, int count) {
        return Arrays.asList(toArray(index, count));
    }

    /** A copy of all elements. For numbers, {@link #toFloatArray} and its kin box nothing. */
    public List<E> toList() {
        return Arrays.asList(toArray());
    }

    /** The same, as an array. */
    public E[] toArray() {
        return toArray(0, length(elements.size()));
    }

    private E[] toArray(long index, int count) {
        requireElements(index, count);
        Codec codec = elements.codec();
        @SuppressWarnings("unchecked")
        var values = (E[]) Array.newInstance(type, count);
        int size = codec.size();
        byte[] piece = pieceFor(count);
        for (int done = 0; done < count; ) {
            int now = Math.min(count - done, piece.length / size);
            read((index + done) * size, MemorySegment.ofArray(piece).asSlice(0, (long) now * size));
            for (int i = 0; i < now; i++) values[done++] = type.cast(codec.read(piece, i * size));
        }
        return values;
    }

    /**
     * Replaces the elements from {@code index} on.
     *
     * @throws ArgumentException if a value does not fit; some before it may have been written
     */
    public void setAll(long index, List<? extends E> values) {
        int count = values.size();
        requireElements(index, count);
        Codec codec = elements.codec();
        int size = codec.size();
        byte[] piece = pieceFor(count);
        Iterator<? extends E> next = values.iterator();
        for (int done = 0; done < count; ) {
            int now = Math.min(count - done, piece.length / size);
            for (int i = 0; i < now; i++) encode(codec, piece, i * size, next.next(), done + i);
            write(
                    (index + done) * size,
                    MemorySegment.ofArray(piece).asSlice(0, (long) now * size));
            done += now;
            // A union's smaller member would leave some of the last piece showing.
            if (done < count) Arrays.fill(piece, (byte) 0);
        }
    }

    private void encode(Codec codec, byte[] piece, int at, Object value, int index) {
        if (!type.isInstance(value)) {
            String is = value == null ? "null" : "a " + value.getClass().getSimpleName();
            throw new ArgumentException(
                    "element %s is %s, not a %s".formatted(index, is, type.getSimpleName()));
        }
        try {
            codec.write(piece, at, value);
        } catch (ArgumentException e) {
            throw new ArgumentException("element " + index + ": " + e.getMessage());
        }
    }

    private byte[] pieceFor(int count) {
        int size = elements.size();
        return new byte[Math.min(count, Math.max(1, PIECE_BYTES / size)) * size];
    }

    private void requireElements(long index, long count) {
        if (index >= 0 && count >= 0 && count <= length() - index) return;
        throw new ArgumentException(
                "%s elements at index %s are outside a buffer of %s"
                        .formatted(count, index, length()));
    }

    @Override
    Elements elements() {
        return elements;
    }

    @Override
    public String toString() {
        return "TypedBuffer[" + length() + " of " + type.getSimpleName() + "]";
    }
}
