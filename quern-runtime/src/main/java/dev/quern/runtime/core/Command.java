package dev.quern.runtime.core;

import dev.quern.runtime.events.Activity;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Something for a device to do. Making one checks all that does not depend on the queue. */
public abstract sealed class Command
        permits KernelLaunch,
                Transfer,
                Mapping.Step,
                Migration,
                Marker,
                HostTask,
                Playback,
                Inspected,
                Cancellable {
    Command() {}

    /** What a queue keeps from being freed until the command has finished. It does not change. */
    abstract List<Counted> uses();

    /** The memory whose contents it depends on or changes. */
    List<Touch> touches() {
        return List.of();
    }

    /** Refuses a queue of another context, or of a device that cannot run this. */
    abstract void requireRunsOn(Queue queue);

    /**
     * Whether the thread that enqueues it should run it, if it need not wait. It then can wait for
     * nothing that this thread does later.
     */
    boolean isBrief(OpenDevice device) {
        return false;
    }

    /** Whether it is sure to end within microseconds, with no compiling. */
    boolean isInstant(OpenDevice device) {
        return false;
    }

    /** Whether it uses a segment that only one thread may. */
    boolean isConfined() {
        for (Counted used : uses()) {
            if (used instanceof Allocation memory && memory.isConfined()) return true;
        }
        return false;
    }

    /** The later of this {@link System#nanoTime} and the end of any compiling for the command. */
    long afterCompiling(long nanos) {
        return nanos;
    }

    /** Tells a recording that it starts as a step of a batch. {@link #run} does so itself. */
    @Nullable Activity beginActivity() {
        return null;
    }

    /** Why it must not start after all, or null. */
    @Nullable CodedException refusal() {
        return null;
    }

    /** What it fails with if its step ended quietly, but may have been stopped early; or null. */
    @Nullable CodedException stoppedBy(Cancellation batch) {
        return null;
    }

    /** Tells an observer that it has run, unless it has no work of its own. */
    void report(Observer observer, Queue queue, long start, long end, boolean hasFailed) {}

    /** Does the work by itself, and waits for it. */
    abstract void run(OpenDevice device);

    /**
     * The work as a step of a batch, with its memory made ready on the device; or null if the host
     * has a part in it, so that it must be {@link #run}.
     */
    @Nullable Work asStep(OpenDevice device, Cancellation cancellation) {
        return null;
    }
}
