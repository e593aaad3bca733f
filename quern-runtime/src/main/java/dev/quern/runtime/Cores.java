package dev.quern.runtime;

import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.spi.Partition;

import org.jspecify.annotations.Nullable;

/**
 * Threads that serve only the kernels that are put {@linkplain Kernel#on on} them, so that callers
 * who share a device each have a set number of cores. Only {@code cpu} has such threads.
 */
public final class Cores implements AutoCloseable {
    private final Device device;
    private final @Nullable Partition partition;
    private final Claim claim;

    Cores(Device device, OpenDevice open, int count) {
        if (count < 1) throw new ArgumentException("a launch needs at least 1 core, not " + count);
        Partition own = open.hasPartitions() ? open.partition(count) : null;
        this.device = device;
        partition = own;
        // Kernels refer to the threads but not to this, so its reachability says nothing.
        claim = new Claim(device, device.claim(), 0, own == null ? () -> {} : own::close);
    }

    LaunchOptions restrict(Device user, LaunchOptions options) {
        if (user != device) throw new ArgumentException("the cores belong to another device");
        return partition == null ? options : options.on(partition);
    }

    /** Ends the threads, as closing the device does. Later launches have only their caller's. */
    @Override
    public void close() {
        claim.close();
    }
}
