package dev.quern.cli;

import dev.quern.cli.data.BufferData;
import dev.quern.cli.tune.Comparison;
import dev.quern.runtime.Kernel;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The buffers, images and pipes that all of a tuner's launches share, and what they must hold after
 * one. They are made for the first kernel, so a macro that changes a pointer's type changes how the
 * same bytes are seen.
 */
final class TunedArguments {
    private final Comparison comparison;
    private final List<String> ignored;
    private Map<String, Binding.Data> data = Map.of();
    private final Map<String, BufferData> initial = new LinkedHashMap<>();
    private @Nullable Map<String, BufferData> expected;

    /** Those that some launch has changed. */
    private final Set<String> written = new HashSet<>();

    TunedArguments(Comparison comparison, List<String> ignored) {
        this.comparison = comparison;
        this.ignored = ignored;
    }

    Bindings bind(Kernel kernel, Map<String, String> texts) throws IOException {
        var bindings = new Bindings(kernel, texts, data);
        if (data.isEmpty()) adopt(bindings);
        return bindings;
    }

    private void adopt(Bindings bindings) {
        for (String name : ignored) bindings.data(name);
        data = bindings.data();
        data.forEach((name, argument) -> initial.put(name, argument.read().data()));
    }

    void restoreAll() {
        data.values().forEach(Binding.Data::restore);
    }

    /** Enough between launches of kernels that {@link #check} has seen. */
    void restoreWritten() {
        data.forEach((name, argument) -> {
            if (written.contains(name)) argument.restore();
        });
    }

    /** How what a launch left differs from the first result that was checked, or else null. */
    @Nullable String check() {
        var result = new LinkedHashMap<String, BufferData>();
        for (var entry : initial.entrySet()) {
            String name = entry.getKey();
            BufferData now = Objects.requireNonNull(data.get(name)).read().data();
            boolean isSame = now.bytes().mismatch(entry.getValue().bytes()) < 0;
            if (!isSame) written.add(name);
            if (!ignored.contains(name)) result.put(name, isSame ? entry.getValue() : now);
        }
        if (expected == null) expected = result;
        for (var entry : expected.entrySet()) {
            String name = entry.getKey();
            String difference =
                    comparison.difference(
                            name, Objects.requireNonNull(result.get(name)), entry.getValue());
            if (difference != null) return difference;
        }
        return null;
    }

    /** Whether a launch has changed anything that is compared. */
    boolean hasEvidence() {
        return !ignored.containsAll(written);
    }

    /** Lets the next result be the one that the rest must match. */
    void forgetResult() {
        expected = null;
    }
}
