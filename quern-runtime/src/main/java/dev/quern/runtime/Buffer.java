package dev.quern.runtime;

import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;

/**
 * Bytes on a device, for a global or constant pointer. Numbers are little-endian, and every offset
 * and size is in bytes.
 *
 * <p>A buffer that was made from floats or doubles is refused for a pointer to floating point of
 * another width, unless the host has since put something else in it. {@link #as} says that it is
 * meant.
 *
 * <p>A range that does not lie inside the buffer is an {@link ArgumentException}.
 */
public sealed class Buffer extends Resource permits TypedBuffer {
    private final MemoryView view;
    private final Origin origin;

    /** Takes over the reference to the view's allocation, which has {@code ownBytes} of its own. */
    Buffer(Device device, MemoryView view, long ownBytes) {
        super(device, "buffer");
        this.view = view;
        origin = new Origin();
        claim(ownBytes + MemoryPressure.BLOCK, view.allocation());
    }

    /** A slice of a range that lies inside the whole. */
    Buffer(Buffer whole, long offset, long size) {
        super(whole, "slice");
        view = size == whole.size() ? whole.view : whole.view.slice(offset, size);
        origin = whole.origin;
    }

    /** The size in bytes. */
    public long size() {
        return view.size();
    }

    /**
     * A buffer over {@code size} of this one's bytes, with bounds of its own. It need not be
     * closed, and closes with this one. Slices may overlap.
     */
    public Buffer slice(long offset, long size) {
        requireInside(offset, size);
        enter();
        try {
            return new Buffer(this, offset, size);
        } finally {
            leave();
        }
    }

    /**
     * The same bytes as elements of a type, whatever the buffer was made from. The result is a
     * {@linkplain #slice slice} of all of it.
     *
     * @param type a record, or a class of numbers such as {@code Float.class}
     * @throws ArgumentException if the size is not a multiple of the type's
     */
    public <E> TypedBuffer<E> as(Class<E> type) {
        return slice(0, size(), type);
    }

    <E> TypedBuffer<E> slice(long offset, long size, Class<E> type) {
        requireInside(offset, size);
        enter();
        try {
            return new TypedBuffer<>(this, offset, size, type);
        } finally {
            leave();
        }
    }

    /** Fills {@code to} with the bytes that start at {@code offset}. */
    public void read(long offset, MemorySegment to) {
        run(reading(offset, to));
    }

    Transfer reading(long offset, MemorySegment to) {
        requireInside(offset, to.byteSize());
        return Transfer.read(view, offset, to);
    }

    void read(Rect rect, MemorySegment to) {
        run(Transfer.read(view, rect, to, rect.packedAt(0)));
    }

    /** Fills the remaining elements of {@code to}, and leaves its position as it was. */
    public void read(long offset, java.nio.Buffer to) {
        HostData.readInto(to, segment -> read(offset, segment));
    }

    /** Fills the array from {@code offset} on. */
    public void read(long offset, byte[] to) {
        read(offset, MemorySegment.ofArray(to));
    }

    /** Fills the array from {@code offset} on. */
    public void read(long offset, short[] to) {
        read(offset, MemorySegment.ofArray(to));
    }

    /** Fills the array from {@code offset} on. */
    public void read(long offset, int[] to) {
        read(offset, MemorySegment.ofArray(to));
    }

    /** Fills the array from {@code offset} on. */
    public void read(long offset, long[] to) {
        read(offset, MemorySegment.ofArray(to));
    }

    /** Fills the array from {@code offset} on. */
    public void read(long offset, float[] to) {
        read(offset, MemorySegment.ofArray(to));
    }

    /** Fills the array from {@code offset} on. */
    public void read(long offset, double[] to) {
        read(offset, MemorySegment.ofArray(to));
    }

    /** Copies all of {@code from} to the bytes that start at {@code offset}. */
    public void write(long offset, MemorySegment from) {
        run(writing(offset, from));
    }

    Transfer writing(long offset, MemorySegment from) {
        requireInside(offset, from.byteSize());
        origin.mixWith(from);
        return Transfer.write(view, offset, from);
    }

    void write(Rect rect, MemorySegment from) {
        origin.mixWith(from);
        run(Transfer.write(view, rect, from, rect.packedAt(0)));
    }

    /** Copies the remaining elements of {@code from}, and leaves its position as it was. */
    public void write(long offset, java.nio.Buffer from) {
        write(offset, HostData.of(from));
    }

    /** Copies the array to {@code offset}. */
    public void write(long offset, byte[] from) {
        write(offset, MemorySegment.ofArray(from));
    }

    /** Copies the array to {@code offset}. */
    public void write(long offset, short[] from) {
        write(offset, MemorySegment.ofArray(from));
    }

    /** Copies the array to {@code offset}. */
    public void write(long offset, int[] from) {
        write(offset, MemorySegment.ofArray(from));
    }

    /** Copies the array to {@code offset}. */
    public void write(long offset, long[] from) {
        write(offset, MemorySegment.ofArray(from));
    }

    /** Copies the array to {@code offset}. */
    public void write(long offset, float[] from) {
        write(offset, MemorySegment.ofArray(from));
    }

    /** Copies the array to {@code offset}. */
    public void write(long offset, double[] from) {
        write(offset, MemorySegment.ofArray(from));
    }

    /** A copy of the whole buffer, as bytes. */
    public byte[] toByteArray() {
        var array = new byte[length(Byte.BYTES)];
        read(0, array);
        return array;
    }

    /** A copy of the whole buffer, as shorts. */
    public short[] toShortArray() {
        var array = new short[length(Short.BYTES)];
        read(0, array);
        return array;
    }

    /** A copy of the whole buffer, as ints. */
    public int[] toIntArray() {
        var array = new int[length(Integer.BYTES)];
        read(0, array);
        return array;
    }

    /** A copy of the whole buffer, as longs. */
    public long[] toLongArray() {
        var array = new long[length(Long.BYTES)];
        read(0, array);
        return array;
    }

    /** A copy of the whole buffer, as floats. */
    public float[] toFloatArray() {
        var array = new float[length(Float.BYTES)];
        read(0, array);
        return array;
    }

    /** A copy of the whole buffer, as doubles. */
    public double[] toDoubleArray() {
        var array = new double[length(Double.BYTES)];
        read(0, array);
        return array;
    }

    /** Repeats {@code pattern} over a range whose size is a multiple of the pattern's. */
    public void fill(long offset, long size, MemorySegment pattern) {
        run(filling(offset, size, pattern));
    }

    Transfer filling(long offset, long size, MemorySegment pattern) {
        origin.mixWith(pattern);
        try {
            return Transfer.fill(view, offset, size, pattern);
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    void fill(Rect rect, MemorySegment pattern) {
        origin.mixWith(pattern);
        try {
            run(Transfer.fill(view, rect, pattern));
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /** Sets every byte of the buffer. */
    public void fill(byte value) {
        fill(0, size(), MemorySegment.ofArray(new byte[] {value}));
    }

    /** Sets every short of the buffer. */
    public void fill(short value) {
        fill(0, size(), MemorySegment.ofArray(new short[] {value}));
    }

    /** Sets every int of the buffer. */
    public void fill(int value) {
        fill(0, size(), MemorySegment.ofArray(new int[] {value}));
    }

    /** Sets every long of the buffer. */
    public void fill(long value) {
        fill(0, size(), MemorySegment.ofArray(new long[] {value}));
    }

    /** Sets every float of the buffer. */
    public void fill(float value) {
        fill(0, size(), MemorySegment.ofArray(new float[] {value}));
    }

    /** Sets every double of the buffer. */
    public void fill(double value) {
        fill(0, size(), MemorySegment.ofArray(new double[] {value}));
    }

    /** Copies the whole buffer to the start of another on the same device. */
    public void copyTo(Buffer target) {
        copyTo(0, target, 0, size());
    }

    /** Copies a range to a buffer on the same device. Within one buffer, ranges may overlap. */
    public void copyTo(long offset, Buffer target, long targetOffset, long size) {
        run(copying(offset, target, targetOffset, size), target);
    }

    Transfer copying(long offset, Buffer target, long targetOffset, long size) {
        if (target.device() != device()) {
            throw new ArgumentException("the two buffers belong to different devices");
        }
        requireInside(offset, size);
        target.requireInside(targetOffset, size);
        target.origin.mixWith(elements());
        return Transfer.copy(view, offset, target.view, targetOffset, size);
    }

    void copyTo(Rect rect, Buffer target, Rect targetRect) {
        target.origin.mixWith(elements());
        run(Transfer.copy(view, rect, target.view, targetRect), target);
    }

    private void run(Transfer copy, Buffer target) {
        enter();
        try {
            target.run(copy);
        } finally {
            leave();
        }
    }

    private void run(Transfer transfer) {
        enter();
        try {
            device().run(transfer);
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            leave();
        }
    }

    int length(int elementSize) {
        if (size() % elementSize != 0) {
            throw new ArgumentException(
                    "a buffer of "
                            + size()
                            + " bytes is no array of "
                            + elementSize
                            + "-byte numbers");
        }
        if (size() / elementSize > Integer.MAX_VALUE - 8) {
            throw new ArgumentException(
                    "a buffer of " + size() + " bytes is too long for an array; read it in parts");
        }
        return (int) (size() / elementSize);
    }

    void requireInside(long offset, long count) {
        try {
            view.requireInside(offset, count);
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    Origin origin() {
        return origin;
    }

    /** What the buffer is known to hold, or null. */
    @Nullable Elements elements() {
        return origin.elements();
    }

    MemoryView view() {
        return view;
    }

    @Override
    public String toString() {
        return "Buffer[" + size() + " bytes]";
    }
}
