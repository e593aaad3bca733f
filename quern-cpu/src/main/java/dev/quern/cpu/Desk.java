package dev.quern.cpu;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;

/** The caller's memory for a launch. It stays set up, so that a repeat need not write it again. */
final class Desk {
    final Scratch workerScratch = new Scratch();
    final Scratch shareScratch = new Scratch();
    private final Scratch blockScratch = new Scratch();

    MemorySegment block = MemorySegment.NULL;
    MemorySegment worker = MemorySegment.NULL;

    /** The next of the spare desks. */
    @Nullable Desk next;

    /** Stands for the invocation, which would keep its buffers reachable. */
    private long @Nullable [] loaded;

    void load(Invocation invocation) {
        if (loaded == invocation.block) return;
        forget();
        block = invocation.describeIn(blockScratch);
        worker = invocation.workerIn(workerScratch, block);
        loaded = invocation.block;
    }

    /** For after a run that has left a fault or a request to stop. */
    void forget() {
        loaded = null;
    }

    void free() {
        blockScratch.free();
        workerScratch.free();
        shareScratch.free();
    }
}
