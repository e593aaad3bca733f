package dev.quern.runtime;

import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Bytes on a device. They have no type, so a buffer fits any global or constant pointer. Numbers
 * are little-endian, and every offset and size is in bytes.
 *
 * <p>A range that does not lie inside the buffer is an {@link ArgumentException}.
 */
public final class Buffer extends Resource {
    private final Storage storage;
    private final boolean isWrapped;
    private final boolean isInSharedArena;

    /** A buffer that owns its storage. */
    Buffer(Device device, Storage storage) {
        super(device, "buffer");
        this.storage = storage;
        isWrapped = false;
        isInSharedArena = false;
        claim(storage.size() + MemoryPressure.BLOCK, storage::free);
    }

    /** A buffer whose bytes are a segment of the user's, whatever the device. */
    Buffer(Device device, MemorySegment segment) {
        super(device, "buffer");
        storage = HostStorage.wrap(segment);
        isWrapped = true;
        isInSharedArena =
                segment.isNative()
                        && !segment.scope().equals(Arena.global().scope())
                        && segment.isAccessibleBy(Thread.ofPlatform().unstarted(() -> {}));
    }

    /** The size in bytes. */
    public long size() {
        return storage.size();
    }

    /** Fills {@code to} with the bytes that start at {@code offset}. */
    public void read(long offset, MemorySegment to) {
        requireInside(offset, to.byteSize());
        enter();
        try {
            storage.read(offset, to);
        } finally {
            leave();
        }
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
        requireInside(offset, from.byteSize());
        enter();
        try {
            storage.write(offset, from);
        } finally {
            leave();
        }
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
        requireInside(offset, size);
        if (pattern.byteSize() == 0 || size % pattern.byteSize() != 0) {
            throw new ArgumentException(
                    "cannot fill " + size + " bytes with a pattern of " + pattern.byteSize());
        }
        enter();
        try {
            storage.fill(offset, size, pattern);
        } finally {
            leave();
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
        if (target.device() != device()) {
            throw new ArgumentException("the two buffers belong to different devices");
        }
        requireInside(offset, size);
        target.requireInside(targetOffset, size);
        enter();
        try {
            target.receive(targetOffset, storage, offset, size);
        } finally {
            leave();
        }
    }

    private void receive(long offset, Storage source, long sourceOffset, long size) {
        enter();
        try {
            source.copyTo(sourceOffset, storage, offset, size);
        } finally {
            leave();
        }
    }

    private int length(int elementSize) {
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
        if (offset < 0 || count < 0 || count > size() - offset) {
            throw new ArgumentException(
                    count + " bytes at offset " + offset + " do not fit a buffer of " + size());
        }
    }

    Storage storage() {
        return storage;
    }

    boolean isWrapped() {
        return isWrapped;
    }

    /** Whether the memory is in an arena of the user's, which another thread might close. */
    boolean isInSharedArena() {
        return isInSharedArena;
    }

    @Override
    public String toString() {
        return "Buffer[" + size() + " bytes]";
    }
}
