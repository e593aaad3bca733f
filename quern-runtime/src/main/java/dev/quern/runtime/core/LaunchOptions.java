package dev.quern.runtime.core;

import java.util.function.Consumer;

/**
 * How a kernel is to be run.
 *
 * @param timeoutNanos how long it may run, or {@link #NO_TIMEOUT}
 * @param bugChecks whether to look for bugs, on a device that {@link OpenDevice#findsBugs}
 * @param printfOutput takes a launch's text in one piece when the launch ends, even if it fails
 */
public record LaunchOptions(
        long timeoutNanos, boolean boundsChecks, boolean bugChecks, Consumer<String> printfOutput) {
    public static final long NO_TIMEOUT = Long.MAX_VALUE;

    /** Bounds checks, and no timeout. */
    public static LaunchOptions printingTo(Consumer<String> printfOutput) {
        return new LaunchOptions(NO_TIMEOUT, true, false, printfOutput);
    }

    public LaunchOptions withTimeout(long nanos) {
        return new LaunchOptions(nanos, boundsChecks, bugChecks, printfOutput);
    }

    public LaunchOptions withoutBoundsChecks() {
        return new LaunchOptions(timeoutNanos, false, bugChecks, printfOutput);
    }

    public LaunchOptions withBugChecks() {
        return new LaunchOptions(timeoutNanos, boundsChecks, true, printfOutput);
    }
}
