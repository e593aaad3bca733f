package dev.quern.cpu.jit;

import dev.quern.runtime.spi.NativeCall;

import java.lang.foreign.MemorySegment;

/** Object files, linked into the process until this is closed. */
public final class MachineCode implements AutoCloseable {
    private final MemorySegment entry;
    private final Runnable unlink;

    MachineCode(MemorySegment entry, Runnable unlink) {
        this.entry = entry;
        this.unlink = unlink;
    }

    /** Calls the entry point. */
    public void call(long a, long b, long c, long d) {
        NativeCall.call(entry, a, b, c, d, 0, 0, 0);
    }

    @Override
    public void close() {
        unlink.run();
    }
}
