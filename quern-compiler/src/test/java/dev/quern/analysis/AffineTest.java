package dev.quern.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.OptionalLong;

class AffineTest {
    private static Value offsetOf(Inst access) {
        return ((Inst) access.operand(0)).operand(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    'p[n] = 0';                               [4];      0;  true
                    'p[3 * n - m + 2] = 0';                   [12, -4]; 8;  false
                    'p[(n << 3) | 5] = 0';                    [32];     20; false
                    'p[n | 5] = 0';                           [4];      0;  true
                    'p[(n & 255) * 4 - 1] = 0';               [16];     -4; true
                    'p[(uint)(n & 255) * 4 - 1] = 0';         [16];     -4; false
                    'if (n < 1000) p[n + 1] = 0';             [4];      4;  true
                    'if (n < 1000) p[n - 1] = 0';             [4];      -4; false
                    'for (int i = 0; i < n; i++) p[i + 1] = 0'; [4];    4;  true
                    'for (int i = 0; i < n; i++) p[i + 2] = 0'; [4];    8;  false
                    """)
    void forms(String statement, String factors, long constant, boolean cannotWrap) {
        Function fn = Snippets.kernel(statement + ";");
        Inst store = Snippets.last(fn, Op.STORE);
        Affine form = Affine.of(offsetOf(store), _ -> true);
        assertEquals(factors, form.terms().values().toString());
        assertEquals(constant, form.constant());
        var ranges = new Ranges(fn, Snippets.ANY_LAUNCH);
        assertEquals(cannotWrap, form.cannotWrap(term -> ranges.at(term, store.parent())));
    }

    @Test
    void aStrideComesFromCountersAlone() {
        Function fn = Snippets.kernel("for (int i = 0; i < n; i += 2) p[m - 3 * i] = q[i * m];");
        Loop loop = Snippets.onlyLoop(fn);
        assertEquals(
                OptionalLong.of(-24), Affine.stride(offsetOf(Snippets.last(fn, Op.STORE)), loop));
        assertEquals(
                OptionalLong.empty(), Affine.stride(offsetOf(Snippets.last(fn, Op.LOAD)), loop));
    }

    @Test
    void neighboursNeedNoWrapCheckIfTheirIndexIsSmall() {
        assertTrue(mayWrapBetweenNeighbours("(uint)n"));
        assertFalse(mayWrapBetweenNeighbours("((uint)n >> 8)"));
    }

    private static boolean mayWrapBetweenNeighbours(String index) {
        Function fn =
                Snippets.kernel("uint i = " + index + "; p[(long)m + (i + 1)] = q[(long)m + i];");
        Affine written = Affine.of(offsetOf(Snippets.last(fn, Op.STORE)), _ -> true);
        Affine read = Affine.of(offsetOf(Snippets.last(fn, Op.LOAD)), _ -> true);
        assertTrue(written.isLike(read));
        return written.mayWrapFrom(read);
    }
}
