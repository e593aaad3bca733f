package dev.quern.spark.internal;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.Duration;

/** Where a kernel runs, on how many rows at a time, and for how long. */
public record Settings(String device, int batchRows, @Nullable Duration timeout)
        implements Serializable {
    /** A batch of a few columns stays in a core's own cache. */
    public static final Settings USUAL = new Settings("cpu", 4096, null);
}
