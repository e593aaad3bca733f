package dev.quern.cpu;

import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.CpuService;
import dev.quern.runtime.spi.DeviceOptions;

/** Opens the {@code cpu} device. */
public final class CpuProvider implements CpuService {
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
