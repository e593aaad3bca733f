package dev.quern.driver.api;

import dev.quern.driver.record.Profiler;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What the environment asks of the driver. {@code quern exec} sets these variables. */
final class Settings {
    /** The platform's only devices, with their options; or none, for the usual ones. */
    static final List<String> DEVICES = devices();

    static final boolean AS_GPU = isOn("QUERN_AS_GPU");

    /** Whether a read out of bounds fails its command, as a write does. */
    static final boolean STRICT = isOn("QUERN_STRICT");

    /** Whether to say why each failing call failed. */
    static final boolean EXPLAIN = isOn("QUERN_EXPLAIN");

    /** The file that gets a line for each finding, or empty. */
    static final String FINDINGS = text("QUERN_FINDINGS");

    /** The folder for the tally and for captured launches, or empty. */
    static final String RECORDS = text("QUERN_RECORDS");

    /** The launches to capture, as {@code KERNEL[:N]} between spaces. */
    static final String CAPTURES = text("QUERN_CAPTURES");

    static final boolean IS_CAPTURING = !RECORDS.isEmpty() && !CAPTURES.isEmpty();

    /** Null unless a tally or a trace is wanted. */
    static final @Nullable Profiler PROFILER = profiler(text("QUERN_TRACE"));

    private Settings() {}

    private static @Nullable Profiler profiler(String trace) {
        return RECORDS.isEmpty() && trace.isEmpty() ? null : new Profiler(RECORDS, trace);
    }

    private static List<String> devices() {
        var requests = new ArrayList<String>();
        for (String request : text("QUERN_DEVICES").split(";", -1)) {
            if (!request.isBlank()) requests.add(request.strip());
        }
        return List.copyOf(requests);
    }

    private static boolean isOn(String variable) {
        return !List.of("", "0", "false").contains(text(variable));
    }

    private static String text(String variable) {
        return Objects.requireNonNullElse(System.getenv(variable), "");
    }
}
