package dev.quern.runtime.spi;

import dev.quern.runtime.DeviceInfo;

import java.lang.foreign.MemorySegment;

/** An open device. */
public interface Backend extends AutoCloseable {
    DeviceInfo info();

    /** Whether its kernels implement {@link KernelCode#runChecked}. */
    default boolean findsBugs() {
        return false;
    }

    /** Whether kernels reach {@link HostStorage} by address, unseen by the JVM's own checks. */
    default boolean usesAddresses() {
        return true;
    }

    /** Memory for a buffer, all zero. */
    Storage allocate(long size);

    /** Memory that is the writable segment itself if the device can share it, or else a copy. */
    Storage wrap(MemorySegment segment);

    /** Takes a program. Work that concerns one kernel belongs in {@link Executable#prepare}. */
    Executable load(ProgramCode program);

    /** Called after every executable is closed and all storage is freed. */
    @Override
    void close();
}
