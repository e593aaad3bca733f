package dev.quern.cpu;

import dev.quern.cpu.jit.NativeCall;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.HostStorage;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Puts big buffers in Linux's 2 MiB pages, which spares strided and random accesses most of their
 * address translation.
 */
final class LargePages {
    private static final long PAGE = 2 << 20;
    private static final long READ_AND_WRITE = 3;
    private static final long PRIVATE_AND_ANONYMOUS = 0x22;
    private static final long WANTS_LARGE_PAGES = 14;

    /**
     * Buffers start this far apart within a page, so that equal indices do not fight over one cache
     * set.
     */
    private static final long STAGGER = 4096 + 2048;

    private static final int STARTS = 16;

    private final AtomicInteger allocated = new AtomicInteger();

    /** New memory, all zero. */
    @SuppressWarnings("MustBeClosedChecker") // The storage closes its arena.
    HostStorage allocate(long size) {
        if (size < PAGE || !"Linux".equals(System.getProperty("os.name")))
            return HostStorage.allocate(size);
        long skipped = Math.floorMod(allocated.getAndIncrement(), STARTS) * STAGGER;
        long length = size + skipped + PAGE;
        long mapped = call("mmap", 0, length, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0);
        if (mapped == -1) throw CodedException.outOfMemory(size);
        long start = Math.ceilDiv(mapped, PAGE) * PAGE;
        call("madvise", start, skipped + size, WANTS_LARGE_PAGES);
        Arena arena = Arena.ofShared();
        return HostStorage.adopt(
                MemorySegment.ofAddress(start + skipped)
                        .reinterpret(size, arena, _ -> call("munmap", mapped, length)),
                arena);
    }

    private static long call(String function, long... arguments) {
        return NativeCall.call(
                Linker.nativeLinker().defaultLookup().findOrThrow(function), arguments);
    }
}
