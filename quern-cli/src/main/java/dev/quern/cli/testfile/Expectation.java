package dev.quern.cli.testfile;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.StringJoiner;

/** What an argument must hold after a launch. */
record Expectation(int argument, Elements elements, MemorySegment expected, Tolerance tolerance) {
    private static final int MISMATCHES_SHOWN = 3;

    /** How the results differ from the expected ones, or null if they do not. */
    @Nullable String mismatch(MemorySegment actual) {
        var shown = new StringJoiner("; ");
        long wrong = 0;
        for (long i = 0; i < elements.scalars(); i++) {
            long got = elements.read(actual, i);
            if (tolerance.accepts(got, elements.read(expected, i), elements.type().scalar()))
                continue;
            if (++wrong > MISMATCHES_SHOWN) continue;
            shown.add(
                    "%s is %s, expected %s"
                            .formatted(
                                    elements.place(i),
                                    elements.format(actual, i),
                                    elements.format(expected, i)));
        }
        if (wrong == 0) return null;
        String margin = tolerance.amount() == 0 ? "" : ", tolerance " + tolerance;
        return "argument %s%s (%s of %s values wrong%s)"
                .formatted(argument, shown, wrong, elements.scalars(), margin);
    }

    /** The results, written as the values of an {@code arg_out} line. */
    String values(MemorySegment actual) {
        var values = new StringJoiner(" ");
        for (long i = 0; i < elements.scalars(); i++) values.add(elements.format(actual, i));
        return values.toString();
    }
}
