package dev.quern.cpu;

import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * One run of a launch. Each thread has a share of the groups, which keeps its data in its own cache
 * from one launch to the next, and helps with the others' shares once that is done.
 */
final class Job implements Workers.Task {
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG;

    /** Counters lie this many longs apart, so that each has its own cache line. */
    private static final int SPACING = 16;

    private static final AtomicLongArray NOT_SHARED = new AtomicLongArray(0);

    static final int BATCHES_A_SHARE = 32;

    /** The most work-items between two looks for a request to stop. */
    private static final long LARGEST_BATCH = 1 << 18;

    private final Invocation invocation;
    private final CompiledKernel kernel;
    private final Desk desk;
    private int shares = 1;
    private AtomicLongArray taken = NOT_SHARED;
    private volatile boolean stopped;
    private volatile @Nullable RuntimeException failure;

    private Job(Invocation invocation, Desk desk) {
        this.invocation = invocation;
        this.desk = desk;
        kernel = invocation.kernel;
    }

    /** Runs a launch. A brief one is a single call on this thread, which nothing cancels. */
    static void run(Invocation invocation, Workers workers, boolean isBrief) {
        Desk desk = workers.borrow();
        try {
            desk.load(invocation);
            var job = new Job(invocation, desk);
            if (isBrief) job.runAlone();
            else job.runOn(workers);
            if (job.stopped) desk.forget();
            RuntimeException failure = job.failure;
            if (failure != null) throw failure;
        } finally {
            workers.giveBack(desk);
        }
    }

    private void runAlone() {
        if (kernel.hasCounters) forEachCopyOfCounters(desk.worker, false);
        runGroups(0, invocation.groups, desk.worker);
        if (kernel.hasCounters) forEachCopyOfCounters(desk.worker, true);
    }

    private void runOn(Workers workers) {
        Cancellation cancellation = invocation.launch.cancellation();
        shares = (int) Math.min(invocation.groups, workers.count());
        taken = new AtomicLongArray(shares * SPACING);
        try {
            cancellation.onCancel(this::stop);
            workers.run(this, shares, desk.workerScratch);
        } finally {
            cancellation.onCancel(null);
        }
    }

    private void stop() {
        stopped = true;
        desk.block.set(LONG, LaunchBlock.STOP, 1);
    }

    @Override
    public void run(int participant, Scratch scratch) {
        try {
            MemorySegment worker =
                    participant == 0 ? desk.worker : invocation.workerIn(scratch, desk.block);
            if (kernel.hasCounters) forEachCopyOfCounters(worker, false);
            for (int i = 0; i < shares; i++) runShare((participant + i) % shares, worker);
            if (kernel.hasCounters) forEachCopyOfCounters(worker, true);
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void forEachCopyOfCounters(MemorySegment worker, boolean finished) {
        for (int i = 0; i < kernel.slots.length; i++) {
            if (!(kernel.variant.arguments().get(i) instanceof Variant.Counters counters)) continue;
            MemorySegment buffer = LaunchPlanner.memoryOf(invocation.launch.arguments().get(i));
            MemorySegment copy =
                    worker.asSlice(
                            desk.block.get(LONG, kernel.slots[i] + LaunchBlock.BASE),
                            buffer.byteSize());
            // The buffer's own segment may be confined to the caller's thread.
            if (finished)
                PrivatisedCounters.merge(
                        counters,
                        copy,
                        MemorySegment.ofAddress(buffer.address()).reinterpret(buffer.byteSize()));
            else PrivatisedCounters.clear(counters, copy);
        }
    }

    private void runShare(int share, MemorySegment worker) {
        NdRange range = invocation.range;
        long size = Math.ceilDiv(invocation.groups, shares);
        long items = range.local(0) * range.local(1) * range.local(2);
        long batch = Math.max(1, Math.min(size / BATCHES_A_SHARE, LARGEST_BATCH / items));
        long end = Math.min(invocation.groups, (share + 1) * size);
        while (!stopped) {
            long first = share * size + taken.getAndAdd(share * SPACING, batch);
            if (first >= end) return;
            runGroups(first, Math.min(end, first + batch), worker);
        }
    }

    private void runGroups(long first, long end, MemorySegment worker) {
        kernel.code.call(desk.block.address(), worker.address(), first, end);
        if (worker.get(LONG, WorkerBlock.FAULT) != 0)
            fail(new FaultReport(kernel, invocation.range, desk.block, worker).exception());
    }

    private synchronized void fail(@Nullable RuntimeException reason) {
        if (failure == null) failure = reason;
        stop();
    }
}
