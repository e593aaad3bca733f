package dev.quern.runtime.debug;

import dev.quern.options.Features;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.DeviceProvider;

/** Offers the {@code debug} device, which is available everywhere. */
public final class DebugProvider implements DeviceProvider {
    static final String NAME = "debug";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Backend open(DeviceOptions options) {
        return new DebugBackend(options.features(Features.ALL));
    }
}
