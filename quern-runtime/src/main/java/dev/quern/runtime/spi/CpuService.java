package dev.quern.runtime.spi;

/** The service that {@code quern-cpu} provides. See {@link DeviceProvider}. */
public interface CpuService extends DeviceProvider {}
