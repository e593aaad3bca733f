package dev.quern.cpu;

import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.DeviceProvider;

/** Opens the {@code cpu} device. */
public final class CpuProvider implements DeviceProvider {
    /** For the service loader. */
    public CpuProvider() {}

    @Override
    public String name() {
        return "cpu";
    }

    @Override
    public Backend open(DeviceOptions options) {
        return new CpuBackend(options);
    }
}
