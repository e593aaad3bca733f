package dev.quern.runtime.spi;

import java.util.List;
import java.util.Map;

/** An open device. */
public interface Backend extends AutoCloseable {
    BackendInfo info();

    default Hardware hardware() {
        return Hardware.HOST;
    }

    /** What a bug report should say of it, beyond {@link #info}, in order and by label. */
    default Map<String, String> details() {
        return Map.of();
    }

    /** Whether its kernels implement {@link KernelCode#runChecked}. */
    default boolean findsBugs() {
        return false;
    }

    /**
     * Whether its storage is {@link HostStorage}, so that kernels can use any native memory. The
     * runtime copies wrapped segments to and from the storage of any other device.
     */
    default boolean usesHostMemory() {
        return true;
    }

    /** Whether kernels reach {@link HostStorage} by address, unseen by the JVM's own checks. */
    default boolean usesAddresses() {
        return true;
    }

    /** Whether it has {@link #partition}s. */
    default boolean hasPartitions() {
        return false;
    }

    /** So many of its compute units. */
    default Partition partition(int units) {
        throw new UnsupportedOperationException("this device has no partitions");
    }

    /** Memory for a buffer, all zero. */
    Storage allocate(long size);

    /** Takes a program. Work that concerns one kernel belongs in {@link Executable#prepare}. */
    Executable load(ProgramCode program);

    /**
     * Runs steps so that each sees what those before it wrote, and waits for them. One that fails
     * stops only those that the progress then refuses.
     */
    default void run(List<Work> batch, Work.Progress progress) {
        for (int i = 0; i < batch.size(); i++) batch.get(i).run(i, progress);
    }

    /** How many times work has been handed to a driver's queue; 0 for a device that has none. */
    default long submissions() {
        return 0;
    }

    /** Called after every executable is closed and all storage is freed, on any thread. */
    @Override
    void close();
}
