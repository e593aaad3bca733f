package dev.quern.runtime.spi;

import java.util.List;

/** A kind of device. Every provider is made whenever any device is opened, so it holds nothing. */
public interface DeviceProvider {
    String name();

    /** The options that open each real GPU of this machine, best first. */
    default List<String> gpus() {
        return List.of();
    }

    /**
     * Opens the device, reading every option that it knows.
     *
     * @throws CodedException with just the reason, if the device is unavailable
     */
    Backend open(DeviceOptions options);
}
