package dev.quern.runtime.core;

import dev.quern.runtime.spi.NdRange;

/**
 * Hears where a context's time goes, on whichever thread did the work, and before anything that
 * waits for that work does. Times are those of {@link System#nanoTime}.
 */
public interface Observer {
    /** What a command does. */
    sealed interface Job {}

    record Launched(String kernel, NdRange range) implements Job {}

    /** {@code verb} is a word such as "read" or "fill". */
    record Moved(String verb, long bytes) implements Job {}

    /** A command has run, with the times that its event has. A recording's come one by one. */
    void ran(Queue queue, Job job, long start, long end, boolean hasFailed);

    /** One stage of a kernel's compiling has ended. */
    void compiled(DeviceKernel kernel, String stage, long start, long end);
}
