package dev.quern.cpu;

import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One run of a launch, on the caller's thread and on those that help it. */
final class Job implements Workers.Task {
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG;

    /** Some groups that are still to run, less the first chunks of each. */
    record Stretch(long first, long end, int firstChunk) {}

    private final Invocation invocation;
    private final CompiledKernel kernel;
    private final Desk desk;

    /** What an earlier job left to this one, in place of the whole range. */
    private final @Nullable Queue<Stretch> given;

    /** What is left for other code, once a read has {@linkplain BadReads#RESTART asked} for it. */
    private volatile @Nullable Queue<Stretch> left;

    private volatile @Nullable List<KernelFault> toleratedReads;

    /** How many groups the caller ran before it asked for help. */
    private long headStart;

    private Shares shares = Shares.NONE;
    private volatile boolean stopped;
    private volatile @Nullable RuntimeException failure;

    private Job(Invocation invocation, Desk desk, @Nullable Queue<Stretch> given) {
        this.given = given;
        this.invocation = invocation;
        this.desk = desk;
        kernel = invocation.kernel;
    }

    /**
     * Runs a launch. A brief one is a single call on this thread, which nothing cancels.
     *
     * @param given the result of an earlier run, to do just that; null to run all the groups
     * @return what is left for code that recovers from bad reads; null if the launch is over
     */
    static @Nullable Queue<Stretch> run(
            Invocation invocation,
            Workers workers,
            boolean isBrief,
            @Nullable Queue<Stretch> given) {
        Desk desk = workers.borrow();
        try {
            desk.load(invocation);
            var job = new Job(invocation, desk, given);
            if (job.kernel.sampler != null) job.kernel.sampler.enrol();
            if (isBrief) job.runAlone();
            else job.runOn(workers);
            if (job.stopped) desk.forget();
            job.reportReads();
            RuntimeException failure = job.failure;
            if (failure != null) throw failure;
            return job.stopped ? null : job.left;
        } finally {
            workers.giveBack(desk);
        }
    }

    private void runAlone() {
        if (kernel.hasCounters) forEachCopyOfCounters(desk.worker, false);
        if (given != null) runGiven(given, desk.worker);
        else runGroups(0, invocation.groups, desk.worker);
        if (kernel.hasCounters) forEachCopyOfCounters(desk.worker, true);
    }

    private void runOn(Workers workers) {
        Cancellation cancellation = invocation.launch.cancellation();
        try {
            cancellation.onCancel(this::stop);
            if (given == null && invocation.pace.isQuick()) startAlone();
            if (headStart == invocation.groups) return;
            NdRange range = invocation.range;
            long items = range.local(0) * range.local(1) * range.local(2);
            shares =
                    Shares.deal(
                            headStart,
                            invocation.groups,
                            items,
                            workers.count(),
                            desk.shareScratch);
            workers.run(this, shares.count(), desk.workerScratch);
        } finally {
            cancellation.onCancel(null);
        }
    }

    /** Runs ever larger batches, for as long as the launch is as quick as those before it. */
    private void startAlone() {
        long start = System.nanoTime();
        long nanos = 0;
        long groups = invocation.groups;
        if (kernel.hasCounters) forEachCopyOfCounters(desk.worker, false);
        while (headStart < groups && nanos < Pace.QUICK_NANOS && !stopped) {
            long end = Math.min(groups, headStart == 0 ? Math.ceilDiv(groups, 16) : 4 * headStart);
            runGroups(headStart, end, desk.worker);
            headStart = end;
            nanos = System.nanoTime() - start;
        }
        if (kernel.hasCounters) forEachCopyOfCounters(desk.worker, true);
        invocation.pace.record(nanos);
    }

    private void stop() {
        stopped = true;
        desk.block.set(LONG, LaunchBlock.STOP, 1);
    }

    @Override
    public void run(int participant, Scratch scratch) {
        try {
            if (kernel.sampler != null) kernel.sampler.enrol();
            MemorySegment worker =
                    participant == 0 ? desk.worker : invocation.workerIn(scratch, desk.block);
            if (kernel.hasCounters) forEachCopyOfCounters(worker, false);
            if (given != null) runGiven(given, worker);
            else runShares(participant, worker);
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

    private void runShares(int participant, MemorySegment worker) {
        boolean isTimed =
                participant == 0 && headStart == 0 && invocation.range.size() <= Pace.MOST_ITEMS;
        long start = isTimed ? System.nanoTime() : 0;
        while (!stopped) {
            long reached =
                    kernel.code.call(
                            desk.block.address(),
                            worker.address(),
                            0,
                            0,
                            shares.address(),
                            shares.count(),
                            participant);
            if (reached == 0) break;
            takeNews(reached, worker);
        }
        if (isTimed) invocation.pace.record(System.nanoTime() - start);
    }

    private void runGiven(Queue<Stretch> stretches, MemorySegment worker) {
        for (Stretch next; !stopped && (next = stretches.poll()) != null; ) {
            worker.set(ValueLayout.JAVA_INT, WorkerBlock.FIRST_CHUNK, next.firstChunk());
            runGroups(next.first(), next.end(), worker);
        }
        worker.set(LONG, WorkerBlock.FIRST_CHUNK, 0);
    }

    private void runGroups(long first, long end, MemorySegment worker) {
        long reached =
                kernel.code.call(desk.block.address(), worker.address(), first, end, 0, 0, 0);
        if (reached != 0) takeNews(reached, worker);
    }

    /** Sees what the code has left in a worker's block, in the batch that ends at this group. */
    private void takeNews(long end, MemorySegment worker) {
        if (kernel.recoveredReads.takeCount(worker))
            keep(kernel.recoveredReads.takeNew(worker, invocation.savedArea(), reportOf(worker)));
        if (worker.get(LONG, WorkerBlock.FAULT) != 0) afterFault(end, worker);
    }

    private FaultReport reportOf(MemorySegment worker) {
        return new FaultReport(invocation, desk.block, worker);
    }

    private void afterFault(long end, MemorySegment worker) {
        FaultReport report = reportOf(worker);
        if (!report.asksForRestart()) {
            fail(report.exception());
            return;
        }
        long group = report.group();
        leave(new Stretch(group, group + 1, report.chunk()));
        if (group + 1 < end) leave(new Stretch(group + 1, end, 0));
        worker.set(LONG, WorkerBlock.FAULT, 0);
    }

    private synchronized void leave(Stretch stretch) {
        Queue<Stretch> stretches = left == null ? new ConcurrentLinkedQueue<>() : left;
        stretches.add(stretch);
        left = stretches;
    }

    private synchronized void keep(List<KernelFault> reads) {
        if (toleratedReads == null) toleratedReads = reads;
        else toleratedReads.addAll(reads);
    }

    private void reportReads() {
        List<KernelFault> reads = toleratedReads;
        if (reads != null) reads.forEach(Objects.requireNonNull(invocation.launch.badReads()));
    }

    private synchronized void fail(@Nullable RuntimeException reason) {
        if (failure == null) failure = reason;
        stop();
    }
}
