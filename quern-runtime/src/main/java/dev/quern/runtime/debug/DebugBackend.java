package dev.quern.runtime.debug;

import dev.quern.options.Features;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.runtime.spi.Storage;

/** An open {@code debug} device. */
final class DebugBackend implements Backend {
    /** The most bytes of private arrays and structs in one work-item. */
    static final long PRIVATE_MEMORY = 8 << 20;

    /** The most bytes for the state of all the work-items that wait for each other. */
    static final long GROUP_STATE = 256 << 20;

    private final BackendInfo info;

    DebugBackend(Features features) {
        info =
                new BackendInfo(
                        DebugProvider.NAME,
                        "interpreter of unoptimised IR, in pure Java",
                        features,
                        BackendLimits.host(1, PRIVATE_MEMORY));
    }

    @Override
    public BackendInfo info() {
        return info;
    }

    @Override
    public boolean findsBugs() {
        return true;
    }

    @Override
    public boolean usesAddresses() {
        return false;
    }

    @Override
    public Storage allocate(long size) {
        return HostStorage.allocate(size);
    }

    @Override
    public Executable load(ProgramCode program) {
        return new DebugProgram(program);
    }

    @Override
    public void close() {}
}
