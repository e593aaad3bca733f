package dev.quern.cpu.jit;

import dev.quern.runtime.spi.NativeCall;

import java.lang.foreign.MemorySegment;

/** Object files, linked into the process until this is closed. */
public final class MachineCode implements AutoCloseable {
    private final MemorySegment entry;
    private final Linkers linkers;
    private final long linker;
    private boolean isPinned;

    MachineCode(Linkers linkers, long linker, String entryName) {
        this.linkers = linkers;
        this.linker = linker;
        entry = MemorySegment.ofAddress(addressOf(entryName));
    }

    /** Where a symbol lies that is not internal to its object. */
    public long addressOf(String symbol) {
        return linkers.addressOf(linker, symbol);
    }

    /** Keeps the code until the process ends, so that no other gets its addresses. */
    public void pin() {
        isPinned = true;
    }

    /** Calls the entry point, which need not take all of these. */
    public long call(long a, long b, long c, long d, long e, long f, long g) {
        return NativeCall.call(entry, a, b, c, d, e, f, g);
    }

    @Override
    public void close() {
        if (!isPinned) linkers.release(linker);
    }
}
