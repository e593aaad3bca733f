package dev.quern.runtime.spi;

import dev.quern.ir.Function;

import org.jspecify.annotations.Nullable;

/** A program on a device. */
public interface Executable extends AutoCloseable {
    /** Makes the code of one of the module's kernels. The runtime keeps it for later launches. */
    KernelCode prepare(Function kernel, boolean boundsChecks);

    /** The most work-items in a group of this kernel, if that is below the device's limit. */
    default int maxGroupSize(Function kernel) {
        return Integer.MAX_VALUE;
    }

    /** The work-items in a full sub-group of this kernel. */
    default int subGroupSize(Function kernel) {
        return kernel.kernelInfo().subGroupSize();
    }

    /** The bytes of the limited local memory that a kernel needs beyond those of its variables. */
    default long libraryLocalMemory(Function kernel) {
        return 0;
    }

    /** Its variables, if they are in the host's memory. */
    default @Nullable HostVariables hostVariables() {
        return null;
    }

    /** Frees the variables and the code of every kernel. */
    @Override
    void close();
}
