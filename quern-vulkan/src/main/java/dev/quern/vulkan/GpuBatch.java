package dev.quern.vulkan;

import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.Storage;
import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.Gpu;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Runs a chain of dispatches and copies as one submission. Each launch has a control block of its
 * own, so a fault is reported for the launch that had it.
 */
final class GpuBatch {
    /** A step that is ready to be recorded. */
    interface Step extends AutoCloseable {
        void record(Commands commands);

        /** After the submission: throws the fault that the step had, if any. */
        default void check() {}

        @Override
        default void close() {}
    }

    private final Gpu gpu;
    private final Work.Progress progress;
    private final List<Step> ready = new ArrayList<>();

    /** The position in the batch of the first step that has not finished. */
    private int first;

    private GpuBatch(Gpu gpu, Work.Progress progress) {
        this.gpu = gpu;
        this.progress = progress;
    }

    static void run(Gpu gpu, List<Work> steps, Work.Progress progress) {
        var batch = new GpuBatch(gpu, progress);
        try {
            for (Work work : steps) batch.add(work);
            batch.submit();
        } finally {
            batch.ready.forEach(Step::close);
        }
    }

    private void add(Work work) {
        Step step;
        try {
            step = stepOf(work);
        } catch (RuntimeException e) {
            submit();
            progress.finished(first++, e);
            return;
        }
        if (step != null) {
            ready.add(step);
        } else {
            submit();
            work.run(first++, progress);
        }
    }

    /** Null for work that needs submissions of its own. */
    private static @Nullable Step stepOf(Work work) {
        return switch (work) {
            case Work.Dispatch(KernelCode code, Launch launch) ->
                    ((VulkanKernel.Code) code).asStep(launch);
            case Work.Copy(Storage from, Storage to, List<Work.Run> runs) ->
                    ((VulkanStorage) from).copying((VulkanStorage) to, runs);
        };
    }

    private void submit() {
        if (ready.isEmpty()) return;
        for (int i = 0; i < ready.size(); i++) progress.started(first + i);
        RuntimeException common = failureOf(() -> gpu.run(this::record));
        var failures = new ArrayList<@Nullable RuntimeException>();
        for (Step step : ready) failures.add(common != null ? common : failureOf(step::check));
        // A step that has finished may free what its bindings refer to.
        ready.forEach(Step::close);
        ready.clear();
        for (RuntimeException failure : failures) progress.finished(first++, failure);
    }

    private void record(Commands commands) {
        for (Step step : ready) {
            step.record(commands);
            commands.endStep();
        }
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
