package dev.quern.cli.tune;

import java.util.Comparator;
import java.util.List;

/** What came of one combination. */
public sealed interface Trial {
    Combination combination();

    /** What came of it, in a few words. */
    String outcome();

    /** It gave the right result, in these times. */
    record Timed(Combination combination, Sizes sizes, Times times) implements Trial {
        public static final Comparator<Timed> FASTEST_FIRST =
                Comparator.comparingDouble(trial -> trial.times().median());

        @Override
        public String outcome() {
            return Times.format(times.median()) + " ms";
        }
    }

    /** It is out, for a reason. */
    record Dropped(Combination combination, Cause cause, String detail) implements Trial {
        @Override
        public String outcome() {
            return cause.words + ": " + detail;
        }
    }

    /** Why a combination is dropped. */
    enum Cause {
        BUILD("does not build"),
        LAUNCH("cannot launch"),
        FAULT("faults"),
        TIMEOUT("takes too long"),
        DIFFERS("differs");

        private final String words;

        Cause(String words) {
            this.words = words;
        }
    }

    /** Those that were timed, the fastest first. */
    static List<Timed> ranked(List<? extends Trial> trials) {
        return trials.stream()
                .filter(Timed.class::isInstance)
                .map(Timed.class::cast)
                .sorted(Timed.FASTEST_FIRST)
                .toList();
    }
}
