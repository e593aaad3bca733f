package dev.quern.fuzz;

import dev.quern.fuzz.kernel.Code;
import dev.quern.fuzz.kernel.Sample;

import java.util.function.Predicate;

/** Makes a kernel smaller for as long as it keeps a property. */
final class Shrinker {
    private Shrinker() {}

    static Sample shrink(Sample sample, Predicate<Sample> keeps) {
        Code code = sample.code();
        for (int length = Integer.MAX_VALUE; code.toString().length() < length; ) {
            length = code.toString().length();
            // Statements go first, so that no time is spent on expressions that will not stay.
            code = shrink(code, true, candidate -> keeps.test(sample.withCode(candidate)));
            code = shrink(code, false, candidate -> keeps.test(sample.withCode(candidate)));
        }
        return sample.withCode(code);
    }

    /** Works from the last part to the first, so that uses go before their declarations. */
    private static Code shrink(Code code, boolean onlyStatements, Predicate<Code> keeps) {
        if (code.isStatement() == onlyStatements) {
            for (Code replacement : code.replacements()) {
                if (keeps.test(replacement)) return shrink(replacement, onlyStatements, keeps);
            }
        }
        Code best = code;
        for (int i = code.parts().size() - 1; i >= 0; i--) {
            Code whole = best;
            int index = i;
            Predicate<Code> keepsInPlace = part -> keeps.test(whole.withPart(index, part));
            best = whole.withPart(i, shrink(whole.parts().get(i), onlyStatements, keepsInPlace));
        }
        return best;
    }
}
