package dev.quern.source;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * The settings for warnings at each token, as {@code #pragma clang diagnostic} changes them. The
 * preprocessor fills it in, and later stages look their spans up.
 */
public final class WarningRegions {
    private final WarningSettings initial;
    private final Deque<WarningSettings> pushed = new ArrayDeque<>();

    /** Only the tokens under other settings than the initial ones. */
    private final Map<Span, WarningSettings> byToken = new HashMap<>();

    private WarningSettings current;

    WarningRegions(WarningSettings initial) {
        this.initial = initial;
        current = initial;
    }

    public void push() {
        pushed.push(current);
    }

    public void pop() {
        if (!pushed.isEmpty()) current = pushed.pop();
    }

    public void apply(WarningSettings.Action action, String name) {
        current = current.with(action, name);
    }

    /** Notes that a token stands where the preprocessor now is. */
    public void pass(Span token) {
        if (current == initial) return;
        byToken.put(start(token), current);
        if (token.expansion() != null) byToken.putIfAbsent(start(token.origin()), current);
    }

    /** Notes that the preprocessor has ended. */
    public void end() {
        current = initial;
    }

    WarningSettings at(@Nullable Span span) {
        if (span == null || byToken.isEmpty() || current != initial) return current;
        return byToken.getOrDefault(start(span), initial);
    }

    boolean mayGive(Warning warning) {
        return !byToken.isEmpty() || initial.severity(warning) != null;
    }

    private static Span start(Span span) {
        return new Span(span.source(), span.start(), span.start(), span.expansion());
    }
}
