package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/** Storage in the process's own memory. */
public final class HostStorage implements Storage {
    /** The alignment of what {@link #allocate} gives: that of the largest type, long16. */
    public static final int ALIGNMENT = 128;

    /** Below this, writing the zeros takes less time than binding a C function. */
    private static final long LEAST_LAZY_SIZE = 64 << 20;

    /** The same for memory that is taken anew at each launch. */
    private static final long LEAST_UNSET_SIZE = 256 << 10;

    /** A thread copies or fills about this much at a time. */
    private static final long PART = 512 << 10;

    /** A fill repeats a stretch of at most twice this size, which stays in the nearest cache. */
    private static final long STRETCH = 8 << 10;

    /** A thread that never starts, and so owns no arena. */
    private static final Thread NOBODY = new Thread(null, null, "quern-nobody", 0, false);

    /** A device's threads, for large copies and fills. */
    public interface Threads {
        /** Calls {@code part} with each number below {@code count}, and waits for all. */
        void forEach(long count, LongConsumer part);
    }

    private final MemorySegment segment;
    private final @Nullable Runnable free;
    private final @Nullable Threads threads;

    private HostStorage(MemorySegment segment, @Nullable Runnable free, @Nullable Threads threads) {
        this.segment = segment;
        this.free = free;
        this.threads = threads;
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
                    arena::close,
                    null);
        } catch (OutOfMemoryError _) {
            arena.close();
            throw CodedException.outOfMemory(size);
        }
    }

    /** Memory that any thread may use, until {@link #free} runs the action. */
    public static HostStorage adopt(MemorySegment segment, Runnable free, Threads threads) {
        return new HostStorage(segment, free, threads);
    }

    /** Someone else's memory, with whatever alignment it has. */
    public static HostStorage wrap(MemorySegment segment) {
        return new HostStorage(segment, null, null);
    }

    /**
     * A second mapping of a read-only mapped segment, which lasts until {@link #free} whatever
     * becomes of the first. Null if the system cannot make one.
     */
    @SuppressWarnings("MustBeClosedChecker") // free() closes the arena.
    public static @Nullable HostStorage mapAgain(MemorySegment mapped) {
        Arena arena = Arena.ofShared();
        MemorySegment second = FileMappings.duplicate(mapped, arena);
        if (second != null) return new HostStorage(second, arena::close, null);
        arena.close();
        return null;
    }

    /** Whether other threads may use a segment. */
    public static boolean isUnconfined(MemorySegment segment) {
        return segment.isAccessibleBy(NOBODY);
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
        copy(segment, offset, to, 0, to.byteSize());
    }

    @Override
    public void write(long offset, MemorySegment from) {
        copy(from, 0, segment, offset, from.byteSize());
    }

    private void copy(MemorySegment from, long offset, MemorySegment to, long toOffset, long size) {
        if (size < 2 * PART) MemorySegment.copy(from, offset, to, toOffset, size);
        else offCarrier(from.asSlice(offset, size), to.asSlice(toOffset, size), this::copyLarge);
    }

    private static void offCarrier(
            MemorySegment from, MemorySegment to, BiConsumer<MemorySegment, MemorySegment> work) {
        if (OffCarrier.isNeeded()) {
            MemorySegment source = OffCarrier.lend(from);
            MemorySegment target = OffCarrier.lend(to);
            if (isUnconfined(source) && isUnconfined(target)) {
                OffCarrier.run(() -> work.accept(source, target));
                return;
            }
        }
        work.accept(from, to);
    }

    private void copyLarge(MemorySegment from, MemorySegment to) {
        boolean overlap = from.asOverlappingSlice(to).isPresent();
        // OpenCL programs read a buffer into the very memory that it was made over.
        if (overlap && from.address() == to.address()) return;
        if (threads == null || overlap || !isUnconfined(from) || !isUnconfined(to)) {
            to.copyFrom(from);
            return;
        }
        threads.forEach(
                Math.ceilDiv(to.byteSize(), PART),
                i -> part(to, i, PART).copyFrom(part(from, i, PART)));
    }

    private static MemorySegment part(MemorySegment whole, long index, long size) {
        return whole.asSlice(index * size, Math.min(size, whole.byteSize() - index * size));
    }

    @Override
    public void fill(long offset, long size, MemorySegment pattern) {
        if (size == 0) return;
        MemorySegment range = segment.asSlice(offset, size);
        if (size < 2 * PART) repeat(pattern, range);
        else offCarrier(pattern, range, this::fillLarge);
    }

    private void fillLarge(MemorySegment pattern, MemorySegment range) {
        if (threads == null || !isUnconfined(pattern)) {
            repeat(pattern, range);
            return;
        }
        long size = range.byteSize();
        long each = Math.ceilDiv(PART, pattern.byteSize()) * pattern.byteSize();
        threads.forEach(Math.ceilDiv(size, each), i -> repeat(pattern, part(range, i, each)));
    }

    private static void repeat(MemorySegment pattern, MemorySegment range) {
        range.copyFrom(pattern);
        long size = range.byteSize();
        long stretch = pattern.byteSize();
        for (long done = stretch; done < size; ) {
            MemorySegment.copy(range, 0, range, done, Math.min(stretch, size - done));
            done += stretch;
            if (stretch < STRETCH) stretch = done;
        }
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long size) {
        target.write(targetOffset, segment.asSlice(offset, size));
    }

    @Override
    public HostStorage slice(long offset, long size) {
        return new HostStorage(segment.asSlice(offset, size), null, threads);
    }

    @Override
    public void free() {
        if (free != null) free.run();
    }
}
