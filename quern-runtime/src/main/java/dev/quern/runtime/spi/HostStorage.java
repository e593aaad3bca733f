package dev.quern.runtime.spi;

import dev.quern.runtime.DeviceException;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Storage in the process's own memory. */
public final class HostStorage implements Storage {
    /** The alignment of what {@link #allocate} gives: that of the largest type, long16. */
    public static final int ALIGNMENT = 128;

    /** Below this, writing the zeros takes less time than binding a C function. */
    private static final long LEAST_LAZY_SIZE = 64 << 20;

    private final boolean othersCanFree;

    private final MemorySegment home;
    private final @Nullable Arena arena;

    /** The garbage collector may move a heap segment, so launches use this native copy of one. */
    private volatile @Nullable HostStorage staged;

    private int pins;

    private HostStorage(MemorySegment home, @Nullable Arena arena) {
        this.home = home;
        this.arena = arena;
        othersCanFree = arena == null && isInSharedArena(home);
    }

    /** New native memory, all zero. */
    @SuppressWarnings("MustBeClosedChecker") // free() closes the arena.
    public static HostStorage allocate(long size) {
        Arena arena = Arena.ofShared();
        try {
            boolean isLazy =
                    size >= LEAST_LAZY_SIZE
                            && HostStorage.class.getModule().isNativeAccessEnabled();
            return new HostStorage(
                    isLazy
                            ? LazyMemory.allocate(arena, size, ALIGNMENT)
                            : arena.allocate(size, ALIGNMENT),
                    arena);
        } catch (OutOfMemoryError e) {
            arena.close();
            throw new DeviceException("cannot allocate " + size + " bytes: out of memory", e);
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

    private static boolean isInSharedArena(MemorySegment segment) {
        return segment.isNative()
                && !segment.scope().equals(Arena.global().scope())
                && segment.isAccessibleBy(Thread.ofPlatform().unstarted(() -> {}));
    }

    /** Whether the memory is in an arena of the user's, which another thread might close. */
    public boolean othersCanFree() {
        return othersCanFree;
    }

    /** The memory. It is native while pinned, as it is throughout a launch. */
    public MemorySegment segment() {
        HostStorage copy = staged;
        return copy == null ? home : copy.home;
    }

    @Override
    public long size() {
        return home.byteSize();
    }

    @Override
    public void read(long offset, MemorySegment to) {
        MemorySegment.copy(segment(), offset, to, 0, to.byteSize());
    }

    @Override
    public void write(long offset, MemorySegment from) {
        MemorySegment.copy(from, 0, segment(), offset, from.byteSize());
    }

    @Override
    public void fill(long offset, long size, MemorySegment pattern) {
        if (size == 0) return;
        MemorySegment range = segment().asSlice(offset, size);
        range.copyFrom(pattern);
        for (long done = pattern.byteSize(); done < size; done *= 2) {
            MemorySegment.copy(range, 0, range, done, Math.min(done, size - done));
        }
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long size) {
        target.write(targetOffset, segment().asSlice(offset, size));
    }

    @Override
    public void pin() {
        if (!home.scope().isAlive()) {
            throw new IllegalStateException("the arena of the buffer's segment is closed");
        }
        if (!home.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException("the buffer's segment is confined to another thread");
        }
        if (!home.isNative()) stage();
    }

    @Override
    public void unpin() {
        if (!home.isNative()) unstage();
    }

    private synchronized void stage() {
        if (pins == 0) {
            HostStorage copy = allocate(size());
            copy.write(0, home);
            staged = copy;
        }
        pins++;
    }

    private synchronized void unstage() {
        HostStorage copy = staged;
        if (--pins > 0 || copy == null) return;
        copy.read(0, home);
        staged = null;
        copy.free();
    }

    @Override
    public void free() {
        if (arena != null) arena.close();
    }
}
