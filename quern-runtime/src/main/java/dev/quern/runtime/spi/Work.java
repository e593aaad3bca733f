package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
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
            from.copyTo(runs, to);
        }
    }

    /** A copy to the host's memory. */
    record Read(Storage from, MemorySegment to, List<Run> runs) implements Work {
        @Override
        public void run() {
            from.read(runs, to);
        }
    }

    /** A copy from the host's memory. */
    record Write(MemorySegment from, Storage to, List<Run> runs) implements Work {
        @Override
        public void run() {
            to.write(runs, from);
        }
    }

    /** Repeats a pattern over the target of each run. */
    record Fill(Storage to, MemorySegment pattern, List<Run> runs) implements Work {
        @Override
        public void run() {
            to.fill(runs, pattern);
        }
    }

    /** Consecutive bytes of a copy, with their offset on each side. */
    record Run(long from, long to, long size) {
        public static long bytes(List<Run> runs) {
            long bytes = 0;
            for (Run run : runs) bytes += run.size;
            return bytes;
        }
    }

    /** Hears of the steps of a batch by their positions, on the thread that runs it. */
    interface Progress {
        /** Whether a step must wait until no earlier one can fail, before {@link #refusal}. */
        default boolean needsEarlier(int step) {
            return false;
        }

        /** Why a step must not start, if so. It then finishes with that failure. */
        default @Nullable RuntimeException refusal(int step) {
            return null;
        }

        void started(int step);

        /** Whether it is worth a device's while to measure a step for {@link #timed}. */
        default boolean wantsTimes(int step) {
            return false;
        }

        /**
         * Before {@link #finished}: when the device ran it, in the terms of {@link
         * System#nanoTime}.
         */
        default void timed(int step, long start, long end) {}

        /** Called once for each step, in order. */
        void finished(int step, @Nullable RuntimeException failure);
    }

    /** Runs the step at this position by itself, and tells how it went. */
    default void run(int step, Progress progress) {
        RuntimeException failure = progress.refusal(step);
        if (failure == null) {
            progress.started(step);
            try {
                run();
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        progress.finished(step, failure);
    }
}
