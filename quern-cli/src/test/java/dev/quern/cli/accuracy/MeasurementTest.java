package dev.quern.cli.accuracy;

import static dev.quern.cli.accuracy.Precision.DOUBLE;
import static dev.quern.cli.accuracy.Precision.FLOAT;
import static dev.quern.cli.accuracy.Precision.HALF;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

import java.nio.DoubleBuffer;
import java.util.List;

/** The measuring itself must notice a bad result. */
class MeasurementTest {
    private static final double WRONG = Double.POSITIVE_INFINITY;

    private static double error(String name, Precision precision, double x, double... results) {
        return error(false, name, precision, x, results);
    }

    private static double error(
            boolean flushes, String name, Precision precision, double x, double... results) {
        var measurement = new Measurement(new Definitions().named(name), precision, flushes);
        DoubleBuffer first = DoubleBuffer.wrap(results);
        DoubleBuffer second = first.slice(1, results.length - 1);
        measurement.add(List.of(Arguments.of(precision, x)), new Results(first, second));
        return measurement.worstError();
    }

    @Test
    void countsUlpsOfThePrecision() {
        assertEquals(3, error("cbrt", HALF, 27, 3 + 3 * 0x1p-9), 1e-6);
        assertEquals(3, error("cbrt", FLOAT, 27, 3 - 3 * 0x1p-22), 1e-6);
        assertEquals(3, error("cbrt", DOUBLE, 27, 3 + 3 * 0x1p-51), 1e-6);
    }

    @Test
    void usesTheSmallerGapAtAPowerOfTwo() {
        assertEquals(2, error("exp2", FLOAT, 1, 2 + 0x1p-22), 1e-6);
    }

    @Test
    void countsSubnormalsInTheirOwnGap() {
        assertEquals(512, error("exp2", FLOAT, -140, 0));
    }

    @Test
    void aFlushingDeviceMayReadOrGiveZeroAndNothingElse() {
        assertEquals(0, error(true, "exp2", FLOAT, -140, 0));
        assertEquals(0x1p24, error(true, "exp2", FLOAT, -125, 0));
        assertEquals(0, error(true, "logb", FLOAT, 0x1p-140, -140));
        assertEquals(0, error(true, "logb", FLOAT, 0x1p-140, Double.NEGATIVE_INFINITY));
        assertEquals(WRONG, error(true, "logb", FLOAT, 0x1p-140, -190));
        assertEquals(0, error(true, "frexp", FLOAT, 0x1p-140, 0, 0));
        assertEquals(WRONG, error(true, "frexp", FLOAT, 0x1p-140, 0.5, 0));
        assertEquals(WRONG, error(true, "frexp", FLOAT, 0x1p-140, 0x1p-140, 0));
        assertEquals(WRONG, error(true, "sinpi", FLOAT, -1, 0.0));
    }

    @Test
    void allowsInfinityOnlyNearOverflow() {
        assertEquals(0, error("exp2", FLOAT, 129, Double.POSITIVE_INFINITY));
        assertEquals(0x1p24, error("exp2", FLOAT, 127, Double.POSITIVE_INFINITY));
    }

    @Test
    void demandsSpecialCasesExactly() {
        assertEquals(WRONG, error("sin", FLOAT, -0.0, 0.0));
        assertEquals(WRONG, error("sinpi", FLOAT, -1, 0.0));
        assertEquals(WRONG, error("cos", FLOAT, 0, 1 - 0x1p-24));
        assertEquals(WRONG, error("log", FLOAT, -1, Double.NEGATIVE_INFINITY));
        assertEquals(WRONG, error("log", FLOAT, 3, Double.NaN));
    }

    @Test
    void checksTheStoredResult() {
        assertEquals(0, error("frexp", FLOAT, 3, 0.75, 2));
        assertEquals(WRONG, error("frexp", FLOAT, 3, 0.75, 1));
    }

    @Test
    void aSweepSkipsOnlyResultsThatCannotBeTheWorst() {
        var exp = new Measurement(new Definitions().named("exp"), Precision.FLOAT, false);
        float e = (float) Math.E;
        var oneOff = DoubleBuffer.wrap(new double[] {Math.nextUp(e)});
        exp.add(List.of(Arguments.of(Precision.FLOAT, 1)), new Results(oneOff, oneOff));
        assertFalse(exp.mayBeWorse(1, e));
        assertTrue(exp.mayBeWorse(1, Math.nextDown(e)));
        assertTrue(exp.mayBeWorse(1, Float.NaN));
        assertTrue(exp.mayBeWorse(0, Math.nextDown(1f)));
        assertTrue(exp.mayBeWorse(-200, -0f));
        assertTrue(exp.mayBeWorse(100, Float.MAX_VALUE));
    }
}
