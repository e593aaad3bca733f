package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** Maps a file's pages a second time, so that they outlast the arena of the first mapping. */
final class FileMappings {
    private static final int MREMAP_MAYMOVE = 1;
    private static final long MAP_FAILED = -1;

    private FileMappings() {}

    /**
     * The same bytes, read-only, until {@code arena} closes. Null where the system cannot: only
     * Linux can, and only for a shared mapping.
     */
    static @Nullable MemorySegment duplicate(MemorySegment mapped, Arena arena) {
        if (!FileMappings.class.getModule().isNativeAccessEnabled()) return null;
        SymbolLookup c = Linker.nativeLinker().defaultLookup();
        Optional<MemorySegment> mremap = c.find("mremap");
        if (mremap.isEmpty()) return null;
        int pageSize = (int) NativeCall.call(c.findOrThrow("getpagesize"));
        long lead = mapped.address() % pageSize;
        long size = lead + mapped.byteSize();
        // An old size of 0 asks for a second mapping, in place of moving the first.
        long start =
                NativeCall.call(mremap.get(), mapped.address() - lead, 0, size, MREMAP_MAYMOVE);
        if (start == MAP_FAILED) return null;
        MemorySegment munmap = c.findOrThrow("munmap");
        return MemorySegment.ofAddress(start)
                .reinterpret(size, arena, _ -> NativeCall.call(munmap, start, size))
                .asSlice(lead)
                .asReadOnly();
    }
}
