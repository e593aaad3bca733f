package dev.quern.runtime.spi;

import java.util.List;

/**
 * A kind of device. A provider is made anew for each use, so it holds nothing.
 *
 * <p>Each jar provides a subtype of its own. Tools that merge jars keep only one of the service
 * files that share a name.
 */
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
