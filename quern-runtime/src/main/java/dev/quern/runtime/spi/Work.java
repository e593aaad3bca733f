package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** One step of a batch. See {@link Backend#run}. */
public sealed interface Work {
    /** Does this step by itself, and waits for it. */
    void run();

    /** A launch that has no timeout. */
    record Dispatch(KernelCode code, Launch launch) implements Work {
        @Override
        public void run() {
            code.run(launch);
        }
    }

    /** A copy between two storages of the device, or within one. */
    record Copy(Storage from, Storage to, List<Run> runs) implements Work {
        @Override
        public void run() {
            for (Run run : runs) from.copyTo(run.from(), to, run.to(), run.size());
        }
    }

    /** Consecutive bytes of a copy, with their offset on each side. */
    record Run(long from, long to, long size) {}

    /** Hears of the steps of a batch by their positions, on the thread that runs it. */
    interface Progress {
        void started(int step);

        /** Called once for each step, in order. */
        void finished(int step, @Nullable RuntimeException failure);
    }

    /** Runs the step at this position by itself, and tells how it went. */
    default void run(int step, Progress progress) {
        progress.started(step);
        RuntimeException failure = null;
        try {
            run();
        } catch (RuntimeException e) {
            failure = e;
        }
        progress.finished(step, failure);
    }
}
