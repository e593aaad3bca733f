package dev.quern.source;

import dev.quern.source.Diagnostic.Severity;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Which warnings are given, and which are errors, by clang's rules. It is immutable. */
public final class WarningSettings {
    /** Those of a build with no options. */
    public static final WarningSettings DEFAULT = new WarningSettings(false, false, List.of());

    /** What an option or a pragma does to the warnings that it names. */
    public enum Action {
        /** {@code -WNAME} */
        ENABLE,
        /** {@code -Wno-NAME}, or the pragma {@code ignored} */
        IGNORE,
        /** {@code -Werror=NAME}, or the pragma {@code error} */
        FAIL,
        /** {@code -Wno-error=NAME} */
        SPARE,
        /** The pragma {@code warning}, which overrides {@code -Werror}. */
        WARN
    }

    private static final int NAMED = 1;
    private static final int ON = 2;
    private static final int FAILS = 4;
    private static final int SPARED = 8;

    private final boolean silent;
    private final boolean strict;
    private final List<String> unknown;

    /** By a warning's ordinal. Empty until an option has named one. */
    private final int[] states;

    /** Whether the build asks for more warnings at large, and so for all the default ones. */
    private final boolean eager;

    private WarningSettings(boolean silent, boolean strict, List<String> unknown) {
        this(silent, strict, unknown, new int[0], false);
    }

    private WarningSettings(
            boolean silent, boolean strict, List<String> unknown, int[] states, boolean eager) {
        this.silent = silent;
        this.strict = strict;
        this.unknown = unknown;
        this.states = states;
        this.eager = eager;
    }

    /**
     * The settings that options give.
     *
     * @param silent whether there is {@code -w}
     * @param strict whether there is {@code -Werror}
     * @param options the other {@code -W} options, in order
     */
    public static WarningSettings of(boolean silent, boolean strict, List<String> options) {
        var unknown = new ArrayList<String>();
        var settings = new WarningSettings(silent, strict, unknown);
        for (String option : options) {
            String name = option.equals("-W") ? "extra" : option.substring(2);
            Action action = Action.ENABLE;
            if (name.startsWith("error=")) action = Action.FAIL;
            else if (name.startsWith("no-error=")) action = Action.SPARE;
            else if (name.startsWith("no-")) action = Action.IGNORE;
            if (action == Action.IGNORE) name = name.substring("no-".length());
            else if (action != Action.ENABLE) name = name.substring(name.indexOf('=') + 1);
            WarningSettings next = settings.with(action, name);
            // Turning off another compiler's warning is no mistake.
            if (next == settings && !option.startsWith("-Wno-")) unknown.add(option);
            settings = next;
        }
        return settings;
    }

    /** The settings after an action on a warning or a group; these, if there is no such name. */
    public WarningSettings with(Action action, String name) {
        Warning[] all = Warning.values();
        int[] changed = new int[all.length];
        boolean isKnown = false;
        // As in clang, -Weverything yields to a warning's own option wherever that stands.
        boolean yields = action == Action.ENABLE && name.equals("everything");
        for (Warning warning : all) {
            int state = state(warning);
            if (warning.answersTo(name)) {
                isKnown = true;
                if (!yields || (state & NAMED) == 0) state = after(action, state);
            }
            changed[warning.ordinal()] = state;
        }
        boolean asks = action == Action.ENABLE && (name.equals("all") || name.equals("extra"));
        return isKnown
                ? new WarningSettings(silent, strict, unknown, changed, eager || asks)
                : this;
    }

    private static int after(Action action, int state) {
        return switch (action) {
            case ENABLE -> state | NAMED | ON;
            case IGNORE -> NAMED;
            case FAIL -> NAMED | ON | FAILS;
            case SPARE -> (state & ~FAILS) | SPARED;
            case WARN -> NAMED | ON | SPARED;
        };
    }

    private int state(Warning warning) {
        return states.length == 0 ? 0 : states[warning.ordinal()];
    }

    /** What a warning is given as, or null if it is not given. One of no kind counts as basic. */
    @Nullable Severity severity(@Nullable Warning warning) {
        int state = warning == null ? 0 : state(warning);
        Warning.Level level = warning == null ? Warning.Level.BASIC : warning.level();
        boolean isNamed = (state & NAMED) != 0;
        if (silent || (isNamed ? (state & ON) == 0 : level == Warning.Level.OFF)) return null;
        boolean isAskedFor = level == Warning.Level.BASIC || isNamed || eager;
        boolean isSpared = (state & SPARED) != 0 || level == Warning.Level.ADVICE;
        return (state & FAILS) != 0 || (strict && isAskedFor && !isSpared)
                ? Severity.ERROR
                : Severity.WARNING;
    }

    /** A warning for each option that asks for a warning that Quern does not have. */
    List<Diagnostic> unknownOptions() {
        if (unknown.isEmpty()) return List.of();
        var known = new ArrayList<>(List.of("-Werror", "-Wall", "-Wextra"));
        for (Warning warning : Warning.values()) {
            known.add("-W" + warning.option());
            known.add("-Werror=" + warning.option());
        }
        var warnings = new ArrayList<Diagnostic>();
        for (String option : unknown) {
            String message = "unknown warning option '" + option + "'";
            warnings.add(
                    Diagnostic.warning(Warning.UNKNOWN_OPTION, null, message)
                            .suggest(option, known));
        }
        return warnings;
    }
}
