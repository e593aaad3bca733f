package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A kernel that is ready to run. */
public interface KernelCode {
    /** The most work-items in a group of a launch that gives no size for them. */
    int USUAL_GROUP = 256;

    /**
     * Runs every work-item, or throws one of the {@link Faults}. Once cancelled, it just returns as
     * soon as it can. No work may still be going on when it returns or throws.
     */
    void run(Launch launch);

    /**
     * Runs as {@link #run} does, and adds the bugs that it sees to {@code findings}, even if it
     * throws. Only called if {@link Backend#findsBugs}.
     *
     * @return the first bad access that {@link #run} would have thrown, since this goes on
     */
    default @Nullable KernelFault runChecked(Launch launch, List<Bug> findings) {
        throw new UnsupportedOperationException("this device does not look for bugs");
    }

    /**
     * Whether any launch over this range is sure to end within microseconds, on the caller's
     * thread. Such a launch need not be watched, nor left to another thread.
     */
    default boolean isBrief(NdRange range) {
        return false;
    }

    /**
     * Whether such launches have lately ended within microseconds, and one that does not will still
     * wait for nothing else.
     */
    default boolean isLikelyBrief(NdRange range) {
        return false;
    }

    /** Whether a launch is known to need no compiling. Only asked of one that is brief. */
    default boolean isCompiledFor(Launch launch) {
        return false;
    }

    /**
     * Does the part of {@link #run} that comes before any work-item, and gives the rest. That may
     * be run many times, and by several threads at once.
     */
    default Runnable bind(Launch launch) {
        return () -> run(launch);
    }

    /** Whether the kernel might write through a pointer argument, unseen by any check. */
    default boolean mayWriteUnchecked(int argument) {
        return false;
    }

    /** The range with the local size that the kernel sees. */
    default NdRange grouped(Launch launch) {
        return launch.groupedRange(USUAL_GROUP);
    }

    /** Does whatever compiling {@link #run} would need for this launch, through its compiler. */
    default void prepare(Launch launch) {}
}
