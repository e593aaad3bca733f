package dev.quern.cpu;

import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;

/** Native memory that one thread at a time reuses from launch to launch. */
final class Scratch {
    private static final long LEAST_SIZE = 1 << 12;

    private @Nullable HostStorage storage;
    private WeakReference<Object> program = new WeakReference<>(null);

    /** This many bytes hold nothing that another program left. */
    private long own;

    /**
     * At least {@code size} bytes, each zero or as the same program left it. What was reserved
     * before is gone.
     */
    MemorySegment reserve(long size, Object user) {
        return storage != null && size <= own && program.get() == user
                ? storage.segment()
                : prepare(size, user);
    }

    private MemorySegment prepare(long size, Object user) {
        if (program.get() != user) {
            program = new WeakReference<>(user);
            own = 0;
        }
        if (storage == null || storage.size() < size) {
            free();
            storage = HostStorage.allocate(Math.max(size, LEAST_SIZE));
            own = storage.size();
        } else if (own < size) {
            storage.segment().asSlice(own, size - own).fill((byte) 0);
            own = size;
        }
        return storage.segment();
    }

    void free() {
        if (storage != null) storage.free();
        storage = null;
    }
}
