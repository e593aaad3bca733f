package dev.quern.builtin.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Constant;
import dev.quern.ir.Type;
import dev.quern.options.Features;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** length and normalize keep the specification's bounds from the least number to the greatest. */
class GeometricFunctionsTest {
    private static final MathContext DIGITS = MathContext.DECIMAL128;

    @ParameterizedTest
    @CsvSource({
        "HALF, 11, 15, true",
        "FLOAT, 24, 127, true",
        "FLOAT, 24, 127, false",
        "DOUBLE, 53, 1023, true"
    })
    void overTheWholeRange(ScalarType scalar, int precision, int maxExponent, boolean fused) {
        var calls = new Calls(Features.ALL.withFusedFma(fused));
        var random = new Random(1);
        Type element = IrTypes.of(scalar);
        int least = 2 - maxExponent - precision;
        for (int exponent = least; exponent < maxExponent; exponent++) {
            int lanes = random.nextInt(2, 5);
            var point =
                    new ArrayList<Constant>(
                            List.of(Constant.real(element, Math.scalb(1.0, exponent))));
            while (point.size() < lanes)
                point.add(Constant.real(element, Math.scalb(random.nextDouble(-1, 1), exponent)));
            BigDecimal length =
                    point.stream()
                            .map(lane -> new BigDecimal(real(lane)).pow(2, DIGITS))
                            .reduce(BigDecimal::add)
                            .orElseThrow()
                            .sqrt(DIGITS);
            CType type = scalar.withLanes(lanes);
            List<Constant> argument = List.of(Constant.vector(point));
            double ulp = ulp(length.doubleValue(), precision, least);
            assertEquals(
                    length.doubleValue(),
                    real(calls.call("length", type, argument)),
                    (0.25 + 0.5 * lanes) * ulp + ulp);
            Constant direction = calls.call("normalize", type, argument);
            for (int i = 0; i < lanes; i++) {
                double expected =
                        new BigDecimal(real(point.get(i))).divide(length, DIGITS).doubleValue();
                assertEquals(
                        expected,
                        real(direction.lane(i)),
                        (2 + lanes) * ulp(expected, precision, least));
            }
        }
    }

    private static double ulp(double value, int precision, int leastExponent) {
        return Math.scalb(1.0, Math.max(Math.getExponent(value) - precision + 1, leastExponent));
    }

    private static double real(Constant constant) {
        return ((Constant.Scalar) constant).real();
    }
}
