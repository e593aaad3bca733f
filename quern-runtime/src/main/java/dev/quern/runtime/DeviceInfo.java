package dev.quern.runtime;

import dev.quern.options.Features;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * What a device is and what it can do.
 *
 * @param name what {@link Device#open(String)} takes
 * @param description a line for people
 * @param features the extensions and language features that its programs may use
 * @param problem why the device cannot be opened here, or null if it can
 */
public record DeviceInfo(
        String name,
        String description,
        Features features,
        DeviceLimits limits,
        @Nullable String problem) {

    /** Describes a device that works. */
    public DeviceInfo(String name, String description, Features features, DeviceLimits limits) {
        this(name, description, features, limits, null);
    }

    static DeviceInfo unavailable(String name, String problem) {
        var none = new Features(64, List.of(), List.of(), false, false);
        return new DeviceInfo(name, "unavailable", none, DeviceLimits.NONE, problem);
    }

    /** Whether the device can be opened here. If not, {@link #problem} says why. */
    public boolean isAvailable() {
        return problem == null;
    }

    /** Names such as {@code cl_khr_fp64}. */
    public List<String> extensions() {
        return features.extensions();
    }
}
