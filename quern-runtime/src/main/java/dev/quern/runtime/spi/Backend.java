package dev.quern.runtime.spi;

import dev.quern.runtime.DeviceInfo;

/** An open device. */
public interface Backend extends AutoCloseable {
    DeviceInfo info();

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

    /** Memory for a buffer, all zero. */
    Storage allocate(long size);

    /** Takes a program. Work that concerns one kernel belongs in {@link Executable#prepare}. */
    Executable load(ProgramCode program);

    /** Called after every executable is closed and all storage is freed, on any thread. */
    @Override
    void close();
}
