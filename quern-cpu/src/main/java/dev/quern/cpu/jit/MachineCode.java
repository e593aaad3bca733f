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

    /** Calls the entry point, which need not take all of these. */
    public long call(long a, long b, long c, long d, long e, long f, long g) {
        return NativeCall.call(entry, a, b, c, d, e, f, g);
    }

    @Override
    public void close() {
        unlink.run();
    }
}
