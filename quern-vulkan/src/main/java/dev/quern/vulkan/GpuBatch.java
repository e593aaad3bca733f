package dev.quern.vulkan;

import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.Storage;
import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.Gpu;
import dev.quern.vulkan.driver.Submission;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Runs a chain of launches and transfers in as few submissions as keep each one short. Each launch
 * has a control block of its own, so a fault is reported for the launch that had it.
 */
final class GpuBatch {
    private static final int MOST_STEPS = Commands.MOST_TIMESTAMPS / 2;

    /** What a submission may take beyond twice the time that was planned, and be no surprise. */
    private static final long SLACK_NANOS = 5_000_000;

    /** A step, and its part in the open submission. */
    private static final class Entry {
        final Step step;
        final int position;
        long expected;
        boolean isTimed;
        int startStamp;
        int endStamp;
        Submission.@Nullable Span span;
        @Nullable RuntimeException failure;

        Entry(Step step, int position) {
            this.step = step;
            this.position = position;
        }
    }

    private final Gpu gpu;
    private final Work.Progress progress;

    /** The steps of the submission that is being gathered, or is running. */
    private final List<Entry> open = new ArrayList<>();

    private long expected;

    /** Whether one of them is yet to write the host's memory, which a later transfer may use. */
    private boolean writesHost;

    private @Nullable Submission running;

    /** How the transfers that were made beside it have ended. They come after it in the batch. */
    private final List<@Nullable RuntimeException> beside = new ArrayList<>();

    private GpuBatch(Gpu gpu, Work.Progress progress) {
        this.gpu = gpu;
        this.progress = progress;
    }

    static void run(Gpu gpu, List<Work> steps, Work.Progress progress) {
        var batch = new GpuBatch(gpu, progress);
        try {
            for (int i = 0; i < steps.size(); i++) batch.add(steps.get(i), i);
            batch.flush();
        } finally {
            batch.release();
        }
    }

    /** Runs one step, and throws its failure. */
    static void run(Gpu gpu, Step step) {
        var batch =
                new GpuBatch(
                        gpu,
                        new Work.Progress() {
                            @Override
                            public void started(int position) {}

                            @Override
                            public void finished(int position, @Nullable RuntimeException failure) {
                                if (failure != null) throw failure;
                            }
                        });
        try {
            batch.add(new Entry(step, 0));
            batch.flush();
        } finally {
            batch.release();
        }
    }

    private void add(Work work, int position) {
        if (progress.needsEarlier(position) && mayFail()) flush();
        RuntimeException refusal = progress.refusal(position);
        if (refusal != null) {
            flush();
            progress.finished(position, refusal);
            return;
        }
        VulkanStorage alone = transferredAlone(work);
        if (alone != null && mayRunBeside(alone, position) && start()) {
            progress.started(position);
            beside.add(failureOf(work::run));
            return;
        }
        if (alone != null || running != null || (writesHost && work instanceof Work.Write)) flush();
        if (alone != null) {
            work.run(position, progress);
            return;
        }

        Step step;
        try {
            step = stepOf(work);
        } catch (RuntimeException e) {
            flush();
            progress.finished(position, e);
            return;
        }
        add(new Entry(step, position));
        writesHost |= work instanceof Work.Read;
    }

    /** Whether a step that has not been reported could fail. */
    private boolean mayFail() {
        for (Entry entry : open) {
            if (entry.step.mayFail()) return true;
        }
        return beside.stream().anyMatch(Objects::nonNull);
    }

    /** The memory of a transfer that is better made outside a submission of kernels, or null. */
    private @Nullable VulkanStorage transferredAlone(Work work) {
        return switch (work) {
            case Work.Read read ->
                    ifAlone((VulkanStorage) read.from(), HostCopy.isSmall(read.runs()));
            case Work.Write write ->
                    ifAlone((VulkanStorage) write.to(), HostCopy.isSmall(write.runs()));
            case Work.Fill fill -> ifAlone((VulkanStorage) fill.to(), true);
            case Work.Dispatch _, Work.Copy _ -> null;
        };
    }

    private @Nullable VulkanStorage ifAlone(VulkanStorage storage, boolean canJoin) {
        return !canJoin || (open.isEmpty() && storage.isInPlace()) ? storage : null;
    }

    /**
     * The times of an in-order queue's commands must not overlap, so it takes none that has any.
     */
    private boolean mayRunBeside(VulkanStorage storage, int position) {
        if (open.isEmpty() || writesHost || gpu.hasAddresses() || progress.wantsTimes(position))
            return false;
        for (Entry entry : open) {
            if (entry.step.uses(storage)) return false;
        }
        return true;
    }

    private Step stepOf(Work work) {
        return switch (work) {
            case Work.Dispatch(KernelCode code, Launch launch) ->
                    ((VulkanKernel.Code) code).asStep(launch);
            case Work.Copy(Storage from, Storage to, List<Work.Run> runs) ->
                    new DeviceCopy(gpu, (VulkanStorage) from, (VulkanStorage) to, runs);
            case Work.Read(Storage from, MemorySegment to, List<Work.Run> runs) ->
                    new HostCopy((VulkanStorage) from, to, runs, false);
            case Work.Write(MemorySegment from, Storage to, List<Work.Run> runs) ->
                    new HostCopy((VulkanStorage) to, from, runs, true);
            case Work.Fill(Storage to, MemorySegment pattern, List<Work.Run> runs) ->
                    new DeviceFill((VulkanStorage) to, pattern, runs);
        };
    }

    /** Runs all of a step's parts but the last, which it leaves in the open submission. */
    private void add(Entry entry) {
        while (entry.failure == null) {
            entry.expected = entry.step.plan();
            if (expected + entry.expected > Pace.TARGET_NANOS || open.size() == MOST_STEPS) flush();
            entry.isTimed = entry.step.wantsTime() || progress.wantsTimes(entry.position);
            open.add(entry);
            expected += entry.expected;
            if (!entry.step.hasMore()) return;
            flush();
        }
    }

    /** Submits the open steps unless that is done, and tells whether they are running. */
    private boolean start() {
        if (running != null) return true;
        for (Entry entry : open) progress.started(entry.position);
        try {
            running = gpu.compute().submit(this::record);
            return true;
        } catch (RuntimeException e) {
            for (Entry entry : open) entry.failure = e;
            report();
            return false;
        }
    }

    private void record(Commands commands) {
        Entry timed = null;
        for (Entry entry : open) {
            // A step that is timed runs by itself.
            if (entry.isTimed || timed != null) commands.barrier();
            if (entry.isTimed)
                entry.startStamp = timed != null ? timed.endStamp : commands.timestamp();
            entry.step.record(commands);
            commands.endStep();
            if (entry.isTimed) entry.endStamp = commands.timestamp();
            timed = entry.isTimed ? entry : null;
        }
    }

    /** Runs the open steps, and waits for them. */
    private void flush() {
        if (open.isEmpty() || !start()) return;
        Submission submission = Objects.requireNonNull(running);
        RuntimeException common =
                failureOf(() -> {
                    submission.await();
                    takeTimes(submission);
                });
        for (Entry entry : open)
            entry.failure = common != null ? common : failureOf(entry.step::finish);
        running = null;
        submission.close();
        report();
    }

    private void takeTimes(Submission submission) {
        long untimed = submission.whole().nanos();
        long allowed = SLACK_NANOS;
        for (Entry entry : open) {
            if (!entry.isTimed) {
                allowed += 2 * entry.expected;
                continue;
            }
            Submission.Span span = submission.between(entry.startStamp, entry.endStamp);
            entry.step.took(span.nanos());
            untimed -= span.nanos();
            entry.span =
                    entry.span == null ? span : new Submission.Span(entry.span.start(), span.end());
        }
        if (untimed <= allowed) return;
        for (Entry entry : open) {
            if (!entry.isTimed) entry.step.mayHaveOverrun();
        }
    }

    private void report() {
        var ended = new ArrayList<>(open);
        var after = new ArrayList<>(beside);
        Entry last = ended.getLast();
        if (last.failure == null && last.step.hasMore()) ended.removeLast();
        // A step that has finished may free what it refers to.
        release();
        for (Entry entry : ended) {
            if (entry.span != null && progress.wantsTimes(entry.position))
                progress.timed(entry.position, entry.span.start(), entry.span.end());
            progress.finished(entry.position, entry.failure);
        }
        for (int i = 0; i < after.size(); i++)
            progress.finished(last.position + 1 + i, after.get(i));
    }

    private void release() {
        if (running != null) running.close();
        running = null;
        for (Entry entry : open) entry.step.close();
        open.clear();
        beside.clear();
        expected = 0;
        writesHost = false;
    }

    private static @Nullable RuntimeException failureOf(Runnable action) {
        try {
            action.run();
            return null;
        } catch (RuntimeException e) {
            return e;
        }
    }
}
