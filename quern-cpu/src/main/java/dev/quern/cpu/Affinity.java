package dev.quern.cpu;

import dev.quern.runtime.spi.NativeCall;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Keeps helpers off the core of the thread that they help. When no core is idle, as while the JVM
 * compiles, Linux tends to wake a thread beside its waker and leave it there, which halves a
 * launch's speed on two cores.
 */
final class Affinity {
    /** With more threads, a lost core matters less than moving them all. */
    private static final int MOST_THREADS = 8;

    private static final int MASK_WORDS = 16;
    private static final int NOWHERE = -1;

    private final MemorySegment getCore;
    private final MemorySegment getThread;
    private final MemorySegment setMask;
    private final MemorySegment mask = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, MASK_WORDS);
    private final BitSet allowed;
    private final List<Long> helpers = new CopyOnWriteArrayList<>();
    private volatile int avoided = NOWHERE;

    private Affinity(SymbolLookup c) {
        getCore = c.findOrThrow("sched_getcpu");
        getThread = c.findOrThrow("gettid");
        setMask = c.findOrThrow("sched_setaffinity");
        // A failure leaves no core allowed, and so nothing is moved.
        NativeCall.call(c.findOrThrow("sched_getaffinity"), 0, mask.byteSize(), mask.address());
        allowed = BitSet.valueOf(mask.toArray(ValueLayout.JAVA_LONG));
    }

    /** For threads that the calling one is about to start; null where they are best left alone. */
    static @Nullable Affinity of(int threads) {
        SymbolLookup c = Linker.nativeLinker().defaultLookup();
        return threads <= MOST_THREADS && c.find("gettid").isPresent() ? new Affinity(c) : null;
    }

    /** Each helper calls this once. */
    void enrol() {
        helpers.add((long) (int) NativeCall.call(getThread));
        avoided = NOWHERE;
    }

    /** Only one thread at a time may call this. */
    void keepHelpersAway() {
        int core = (int) NativeCall.call(getCore, 0, 0, 0, 0, 0, 0, 0);
        if (core == avoided || core < 0) return;
        avoided = core;
        var others = (BitSet) allowed.clone();
        others.clear(core);
        if (others.isEmpty()) return;
        mask.fill((byte) 0).copyFrom(MemorySegment.ofArray(others.toLongArray()));
        for (long helper : helpers)
            NativeCall.call(setMask, helper, mask.byteSize(), mask.address());
    }
}
