package dev.quern.cpu;

import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;

/** Native memory that one thread at a time reuses from launch to launch. */
final class Scratch {
    private static final long LEAST_SIZE = 1 << 12;

    private @Nullable HostStorage storage;

    /** At least {@code size} bytes, holding anything. What was reserved before is gone. */
    MemorySegment reserve(long size) {
        if (storage != null && storage.size() >= size) return storage.segment();
        free();
        storage = HostStorage.allocate(Math.max(size, LEAST_SIZE));
        return storage.segment();
    }

    void free() {
        if (storage != null) storage.free();
        storage = null;
    }
}
