package dev.quern.runtime.spi;

/** A kind of device. Every provider is made whenever any device is opened, so it holds nothing. */
public interface DeviceProvider {
    String name();

    /**
     * Opens the device, reading every option that it knows.
     *
     * @throws CodedException with just the reason, if the device is unavailable
     */
    Backend open(DeviceOptions options);
}
