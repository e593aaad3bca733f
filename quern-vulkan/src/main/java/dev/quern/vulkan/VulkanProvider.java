package dev.quern.vulkan;

import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.DeviceProvider;

/** Offers the {@code vulkan} device, which needs a Vulkan 1.2 driver. */
public final class VulkanProvider implements DeviceProvider {
    static final String NAME = "vulkan";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Backend open(DeviceOptions options) {
        return VulkanBackend.open(Settings.read(options));
    }
}
