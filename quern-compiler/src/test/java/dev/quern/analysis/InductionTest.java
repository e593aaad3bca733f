package dev.quern.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.ir.Function;
import dev.quern.ir.Op;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InductionTest {
    /** A count of -1 is unknown. The header runs once more than the body. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    int i = 0; i < 10; i++            | true  | 1  | true  | 11
                    int i = 0; 10 > i; i += 3         | true  | 3  | true  | 5
                    int i = 9; i >= 0; i--            | true  | -1 | true  | 11
                    int i = 0; i + 2 < 10; i++        | true  | 1  | false | 9
                    int i = 0; i < n; i++             | true  | 1  | true  | -1
                    uint i = 0; i < n; i += 2         | true  | 2  | false | -1
                    uint i = 9; i != 0; i -= 2        | true  | -2 | false | -1
                    uint i = 0; i < 4294967295u; i += 2 | true | 2 | false | -1
                    int i = 0; i < 10; i += n         | true  | 0  | false | -1
                    int i = 1; i < 10; i += i         | false | 0  | false | -1
                    int i = 1; i < 10; i *= 3         | false | 0  | false | -1
                    """)
    void counters(String header, boolean isInduction, long step, boolean isCounted, long count) {
        Function fn = Snippets.kernel("for (" + header + ") *p = i;");
        Loop loop = Snippets.onlyLoop(fn);
        assertEquals(isInduction, Induction.of(Snippets.last(fn, Op.PHI), loop) != null);
        assertEquals(step, Induction.constantStep(Snippets.last(fn, Op.PHI), loop));
        assertEquals(isCounted, CountedLoop.of(loop) != null);
        assertEquals(
                count < 0 ? CountedLoop.UNKNOWN : count,
                CountedLoop.maxIterations(loop, new Dominators(fn)));
    }
}
