package dev.quern.vulkan;

import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.GpuQueue;

/** A launch or a transfer, which {@link GpuBatch} records in one submission or in several. */
interface Step extends AutoCloseable {
    /** Chooses what the next {@link #record} covers, and gives the nanoseconds that it may take. */
    long plan();

    /** After {@link #plan}: whether anything will be left. */
    default boolean hasMore() {
        return false;
    }

    /** After {@link #plan}: whether it should be told how long that {@link #took}. */
    default boolean wantsTime() {
        return false;
    }

    /** After {@link #plan}: whether it could fail or be stopped, on a device that is not lost. */
    default boolean mayFail() {
        return false;
    }

    boolean uses(VulkanStorage storage);

    void record(Commands commands);

    default void took(long nanos) {}

    /** Its submission, in which it was not timed, has taken far longer than was planned. */
    default void mayHaveOverrun() {}

    /** Once it has run, while it has its borrowed memory: throws its fault, if it had one. */
    default void finish() {}

    /** Frees what the last part has needed. */
    @Override
    default void close() {}

    /** Runs a step that has one part by itself. */
    default void runOn(GpuQueue queue) {
        queue.run(this::record);
    }
}
