package dev.quern.runtime.events;

import dev.quern.runtime.spi.NdRange;
import dev.quern.source.Source;

import jdk.jfr.FlightRecorder;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Objects;

/** Begins events. Each call gives null if no recording wants its event. */
public final class Activities {
    private static final boolean HAS_RECORDER =
            Objects.requireNonNull(ModuleLayer.boot()).findModule("jdk.jfr").isPresent();

    private Activities() {}

    /** Whether a recording has ever run. Until then, loading an event's class would be a waste. */
    public static boolean mayBeWanted() {
        return HAS_RECORDER && FlightRecorder.isInitialized();
    }

    public static @Nullable Activity build(String device, List<Source> sources) {
        return mayBeWanted() ? BuildEvent.start(device, sources) : null;
    }

    public static @Nullable Activity compilation(String device, String kernel, String stage) {
        return mayBeWanted() ? CompilationEvent.start(device, kernel, stage) : null;
    }

    public static @Nullable Activity launch(String device, String kernel, NdRange range) {
        return mayBeWanted() ? LaunchEvent.start(device, kernel, range) : null;
    }
}
