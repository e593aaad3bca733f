package dev.quern.runtime.spi;

/** A kernel that is ready to run. */
public interface KernelCode {
    /**
     * Runs every work-item, or throws one of the {@link Faults}. Once cancelled, it just returns as
     * soon as it can. No work may still be going on when it returns or throws.
     */
    void run(Launch launch);

    /** Does whatever compiling {@link #run} would need for this launch. */
    default void prepare(Launch launch) {}
}
