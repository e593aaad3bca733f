package dev.quern.cpu;

import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.ReadRecords;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.runtime.spi.KernelFault;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** The host's side of one variant's {@link ReadRecords}. */
final class RecoveredReads {
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG;

    private final List<FaultSite> sites;

    /** Threads may race to set these: the runtime drops a second report of a line. */
    private final boolean[] reported;

    RecoveredReads(List<FaultSite> sites) {
        this.sites = sites;
        reported = new boolean[sites.size()];
    }

    /** The bytes that the records take in a worker's block. */
    long size() {
        return MemoryPlan.align(ReadRecords.SIZE * reported.length);
    }

    /** If so, launches leave the rest alone, and the JVM need not compile it. */
    boolean isEmpty() {
        return reported.length == 0;
    }

    void clear(MemorySegment worker, long savedArea) {
        worker.asSlice(savedArea - size(), size()).fill((byte) 0);
    }

    /** After a call of the code: whether it recovered from any read. Starts the count again. */
    boolean takeCount(MemorySegment worker) {
        if (worker.get(LONG, WorkerBlock.RECOVERIES) == 0) return false;
        worker.set(LONG, WorkerBlock.RECOVERIES, 0);
        return true;
    }

    /** The worker's records at sites that no launch has reported yet. */
    List<KernelFault> takeNew(MemorySegment worker, long savedArea, FaultReport report) {
        var reads = new ArrayList<KernelFault>();
        for (int i = 0; i < reported.length; i++) {
            if (reported[i]) continue;
            long record = savedArea + ReadRecords.place(i);
            long number = worker.get(LONG, record + ReadRecords.NUMBER) - 1;
            if (number < 0) continue;
            reported[i] = true;
            long offset = worker.get(LONG, record + ReadRecords.OFFSET);
            reads.add(report.toleratedRead(sites.get(i), number, offset));
        }
        return reads;
    }
}
