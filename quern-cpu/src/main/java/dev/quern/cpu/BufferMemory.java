package dev.quern.cpu;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.NativeCall;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The memory of buffers. It is in no arena, since closing one stops every thread of the JVM. Big
 * buffers get Linux's 2 MiB pages, which spares strided and random accesses most of their address
 * translation.
 */
final class BufferMemory {
    private static final SymbolLookup C = Linker.nativeLinker().defaultLookup();
    private static final MemorySegment CALLOC = C.findOrThrow("calloc");
    private static final MemorySegment FREE = C.findOrThrow("free");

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
    private final HostStorage.Threads threads;

    BufferMemory(Workers workers) {
        threads = (count, part) -> SharedLoop.run(workers, count, part);
    }

    /** New memory, all zero. */
    HostStorage allocate(long size) {
        if (size >= PAGE && "Linux".equals(System.getProperty("os.name")))
            return inLargePages(size);
        long block = NativeCall.call(CALLOC, size + HostStorage.ALIGNMENT, 1);
        if (block == 0) throw CodedException.outOfMemory(size);
        long start = block + Math.floorMod(-block, HostStorage.ALIGNMENT);
        return storage(start, size, () -> NativeCall.call(FREE, block));
    }

    private HostStorage inLargePages(long size) {
        long skipped = Math.floorMod(allocated.getAndIncrement(), STARTS) * STAGGER;
        long length = size + skipped + PAGE;
        long mapped = call("mmap", 0, length, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0);
        if (mapped == -1) throw CodedException.outOfMemory(size);
        long start = Math.ceilDiv(mapped, PAGE) * PAGE;
        call("madvise", start, skipped + size, WANTS_LARGE_PAGES);
        return storage(start + skipped, size, () -> call("munmap", mapped, length));
    }

    private HostStorage storage(long start, long size, Runnable free) {
        return HostStorage.adopt(MemorySegment.ofAddress(start).reinterpret(size), free, threads);
    }

    private static long call(String function, long... arguments) {
        return NativeCall.call(C.findOrThrow(function), arguments);
    }
}
