package dev.quern.runtime.spi;

/** The service that {@code quern-vulkan} provides. See {@link DeviceProvider}. */
public interface VulkanService extends DeviceProvider {}
