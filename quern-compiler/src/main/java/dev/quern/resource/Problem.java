package dev.quern.resource;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

/**
 * An error in the way a kernel uses its resources.
 *
 * @param cause the other use that this one conflicts with, if any
 */
public record Problem(@Nullable Location location, String message, @Nullable Problem cause) {
    Problem(@Nullable Location location, String message) {
        this(location, message, null);
    }
}
