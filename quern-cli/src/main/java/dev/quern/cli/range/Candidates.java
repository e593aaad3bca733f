package dev.quern.cli.range;

import dev.quern.cli.syntax.UsageException;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The ranges that a launch might have, with what speaks for each. */
final class Candidates {
    private final int dimensions;
    private final Map<List<Long>, Set<String>> reasons = new LinkedHashMap<>();
    private final Set<List<Long>> eligible = new LinkedHashSet<>();
    private final List<Operand> unmentioned;

    Candidates(int dimensions, Collection<Operand> operands) {
        this.dimensions = dimensions;
        unmentioned = new ArrayList<>(operands);
    }

    void add(Use use) {
        String reason =
                (use.writes() ? "writes" : "reads") + " all of '" + use.operand().name() + "'";
        for (List<Long> range : use.proposals()) add(range, reason);
        // A flat buffer's rows may be padded, so its strides alone make only a suggestion.
        var ranges = new LinkedHashSet<>(use.proposals());
        ranges.addAll(use.byStrides());
        for (List<Long> range : ranges) mention(range, reason);
        if (!ranges.isEmpty()) unmentioned.remove(use.operand());
    }

    void add(List<Long> range, String reason) {
        if (range.size() == dimensions) eligible.add(range);
        mention(range, reason);
    }

    private void mention(List<Long> range, String reason) {
        reasons.computeIfAbsent(range, _ -> new LinkedHashSet<>()).add(reason);
    }

    Set<List<Long>> ranges() {
        return eligible;
    }

    String reason(List<Long> range) {
        return String.join(" and ", reasons.getOrDefault(range, Set.of()));
    }

    UsageException refusal(String problem) {
        String form = String.join(",", List.of("X", "Y", "Z").subList(0, dimensions));
        var text = new StringBuilder(problem + "; give --global " + form);
        for (List<Long> range : reasons.keySet())
            text.append("\n  --global " + join(range, ",") + " " + reason(range));
        for (Operand operand : unmentioned)
            text.append("\n  '" + operand.name() + "' has the size " + join(operand.extent(), "x"));
        return new UsageException(text.toString());
    }

    static String join(List<Long> sizes, String separator) {
        var text = new StringJoiner(separator);
        for (long size : sizes) text.add(Long.toString(size));
        return text.toString();
    }
}
