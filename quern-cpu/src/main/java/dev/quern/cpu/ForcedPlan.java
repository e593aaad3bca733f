package dev.quern.cpu;

import dev.quern.runtime.spi.DeviceOptions;

import java.util.List;
import java.util.Locale;

/** Code that a kernel would get only after many launches or with vast buffers, taken at once. */
enum ForcedPlan {
    NONE,
    FIRST_RIVAL,
    LAST_RIVAL,
    LOOSE,
    GENERAL,
    STREAMING,
    LARGE_BUFFERS;

    static ForcedPlan of(DeviceOptions options) {
        String word = options.text("plan");
        if (word == null) return NONE;
        for (ForcedPlan plan : values()) {
            if (plan.name().toLowerCase(Locale.ROOT).equals(word)) return plan;
        }
        throw options.refusal(
                "plan is first_rival, last_rival, loose, general, streaming or large_buffers, not '"
                        + word
                        + "'");
    }

    LaunchPlanner.Fit fit() {
        if (this == GENERAL) return LaunchPlanner.Fit.GENERAL;
        return this == LOOSE ? LaunchPlanner.Fit.LOOSE : LaunchPlanner.Fit.EXACT;
    }

    /** The lanes to take in place of the cost model's choice, or 0 to keep that. */
    int among(List<Integer> rivals) {
        if (rivals.isEmpty()) return 0;
        return this == FIRST_RIVAL ? rivals.getFirst() : this == LAST_RIVAL ? rivals.getLast() : 0;
    }
}
