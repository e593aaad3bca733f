package dev.quern.runtime;

import dev.quern.runtime.spi.Faults;

import org.jspecify.annotations.Nullable;

/**
 * One of the calls that led to a fault.
 *
 * @param function the name of the function that was called
 * @param site where it was called; null if the device cannot tell which of several calls it was
 * @see LaunchException#calls()
 */
public record Call(String function, @Nullable Location site) {
    @Override
    public String toString() {
        return Faults.describe(function, site);
    }
}
