package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Storage in the process's own memory. */
public final class HostStorage implements Storage {
    /** The alignment of what {@link #allocate} gives: that of the largest type, long16. */
    public static final int ALIGNMENT = 128;

    /** Below this, writing the zeros takes less time than binding a C function. */
    private static final long LEAST_LAZY_SIZE = 64 << 20;

    /** The same for memory that is taken anew at each launch. */
    private static final long LEAST_UNSET_SIZE = 256 << 10;

    private final MemorySegment segment;
    private final @Nullable Arena arena;

    private HostStorage(MemorySegment segment, @Nullable Arena arena) {
        this.segment = segment;
        this.arena = arena;
    }

    /** New native memory, all zero. */
    public static HostStorage allocate(long size) {
        return allocate(size, true);
    }

    /** New native memory that holds anything, and whose pages cost nothing until they are used. */
    public static HostStorage allocateUnset(long size) {
        return allocate(size, false);
    }

    @SuppressWarnings("MustBeClosedChecker") // free() closes the arena.
    private static HostStorage allocate(long size, boolean isZero) {
        Arena arena = Arena.ofShared();
        try {
            boolean isLazy =
                    size >= (isZero ? LEAST_LAZY_SIZE : LEAST_UNSET_SIZE)
                            && HostStorage.class.getModule().isNativeAccessEnabled();
            return new HostStorage(
                    isLazy
                            ? LazyMemory.allocate(arena, size, ALIGNMENT, isZero)
                            : arena.allocate(size, ALIGNMENT),
                    arena);
        } catch (OutOfMemoryError _) {
            arena.close();
            throw CodedException.outOfMemory(size);
        }
    }

    /** Memory that goes when its arena is closed, which {@link #free} does. */
    public static HostStorage adopt(MemorySegment segment, Arena arena) {
        return new HostStorage(segment, arena);
    }

    /** Someone else's memory, with whatever alignment it has. */
    public static HostStorage wrap(MemorySegment segment) {
        return new HostStorage(segment, null);
    }

    /** The memory. That of a launch's argument is native. */
    public MemorySegment segment() {
        return segment;
    }

    @Override
    public long size() {
        return segment.byteSize();
    }

    @Override
    public void read(long offset, MemorySegment to) {
        MemorySegment.copy(segment, offset, to, 0, to.byteSize());
    }

    @Override
    public void write(long offset, MemorySegment from) {
        MemorySegment.copy(from, 0, segment, offset, from.byteSize());
    }

    @Override
    public void fill(long offset, long size, MemorySegment pattern) {
        if (size == 0) return;
        MemorySegment range = segment.asSlice(offset, size);
        range.copyFrom(pattern);
        for (long done = pattern.byteSize(); done < size; done *= 2) {
            MemorySegment.copy(range, 0, range, done, Math.min(done, size - done));
        }
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long size) {
        target.write(targetOffset, segment.asSlice(offset, size));
    }

    @Override
    public HostStorage slice(long offset, long size) {
        return wrap(segment.asSlice(offset, size));
    }

    @Override
    public void free() {
        if (arena != null) arena.close();
    }
}
