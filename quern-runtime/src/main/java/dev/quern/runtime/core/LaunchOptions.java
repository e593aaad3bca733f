package dev.quern.runtime.core;

import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Partition;

import org.jspecify.annotations.Nullable;

import java.util.function.Consumer;

/**
 * How a kernel is to be run.
 *
 * @param timeoutNanos how long it may run, or {@link #NO_TIMEOUT}
 * @param bugChecks whether to look for bugs, on a device that {@link OpenDevice#findsBugs}
 * @param printfOutput takes a launch's text in one piece when the launch ends, even if it fails
 * @param badReads see {@link #toleratingBadReads}; null if a bad read fails the launch
 * @param bugs see {@link #reportingBugs}; null if a finding fails the launch
 * @param partition see {@link OpenDevice#partition}; null for the whole device
 */
public record LaunchOptions(
        long timeoutNanos,
        boolean boundsChecks,
        boolean bugChecks,
        Consumer<String> printfOutput,
        @Nullable Consumer<KernelFault> badReads,
        @Nullable Consumer<Bug> bugs,
        @Nullable Partition partition) {
    public static final long NO_TIMEOUT = Long.MAX_VALUE;

    /** Bounds checks, and no timeout. */
    public static LaunchOptions printingTo(Consumer<String> printfOutput) {
        return new LaunchOptions(NO_TIMEOUT, true, false, printfOutput, null, null, null);
    }

    public LaunchOptions withTimeout(long nanos) {
        return new LaunchOptions(
                nanos, boundsChecks, bugChecks, printfOutput, badReads, bugs, partition);
    }

    public LaunchOptions withoutBoundsChecks() {
        return new LaunchOptions(
                timeoutNanos, false, bugChecks, printfOutput, badReads, bugs, partition);
    }

    public LaunchOptions on(Partition part) {
        return new LaunchOptions(
                timeoutNanos, boundsChecks, bugChecks, printfOutput, badReads, bugs, part);
    }

    public LaunchOptions withBugChecks() {
        return new LaunchOptions(
                timeoutNanos, boundsChecks, true, printfOutput, badReads, bugs, partition);
    }

    /**
     * Lets a read out of bounds give zero, and the launch go on. A bad write still fails it.
     *
     * @param report is told of such reads before the launch's command finishes, on the thread that
     *     runs it: once for each source line of each kernel, however many launches there are
     */
    public LaunchOptions toleratingBadReads(Consumer<KernelFault> report) {
        return new LaunchOptions(
                timeoutNanos, boundsChecks, bugChecks, printfOutput, report, bugs, partition);
    }

    /**
     * Bug checks whose findings do not fail the launch. A bad access that would fail it without the
     * checks still does, once it has run to its end.
     *
     * @param report takes each finding when the launch ends, even if it fails
     */
    public LaunchOptions reportingBugs(Consumer<Bug> report) {
        return new LaunchOptions(
                timeoutNanos, boundsChecks, true, printfOutput, badReads, report, partition);
    }
}
