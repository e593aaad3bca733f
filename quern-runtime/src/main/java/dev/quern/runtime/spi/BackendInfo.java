package dev.quern.runtime.spi;

import dev.quern.options.Features;

/** What an open device is, and what it can do. */
public record BackendInfo(
        String name, String description, Features features, BackendLimits limits) {}
