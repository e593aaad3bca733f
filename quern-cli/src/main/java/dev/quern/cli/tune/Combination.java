package dev.quern.cli.tune;

import dev.quern.options.BuildOptions;

import java.util.List;
import java.util.Map;

/**
 * One value from each list of a {@link Space}.
 *
 * @param label the values that vary, as in {@code TILE=16 local=8,8}
 * @param tuned the macros that vary
 * @param local formulas joined by commas, or {@code auto}
 */
public record Combination(
        List<Integer> point,
        String label,
        BuildOptions options,
        Map<String, String> tuned,
        String local) {}
