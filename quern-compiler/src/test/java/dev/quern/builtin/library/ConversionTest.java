package dev.quern.builtin.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.type.ScalarType;
import dev.quern.options.Features;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Every scalar conversion against exact decimal arithmetic. */
class ConversionTest {
    private static final Map<String, RoundingMode> MODES =
            new TreeMap<>(
                    Map.of(
                            "_rte",
                            RoundingMode.HALF_EVEN,
                            "_rtz",
                            RoundingMode.DOWN,
                            "_rtp",
                            RoundingMode.CEILING,
                            "_rtn",
                            RoundingMode.FLOOR));

    private final Calls calls = new Calls(Features.ALL);

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BOOL")
    void from(ScalarType source) {
        List<Long> inputs = source.isFloating() ? floats(source) : Integers.edges(source);
        for (ScalarType target : ScalarType.values()) {
            if (target == ScalarType.BOOL) continue;
            for (long bits : inputs) {
                check(
                        source,
                        bits,
                        target,
                        "",
                        target.isFloating() ? RoundingMode.HALF_EVEN : RoundingMode.DOWN);
                MODES.forEach((suffix, mode) -> check(source, bits, target, suffix, mode));
            }
        }
    }

    private void check(
            ScalarType source, long bits, ScalarType target, String suffix, RoundingMode mode) {
        double real = source.isFloating() ? real(source, bits) : 0;
        BigDecimal exact =
                !source.isFloating()
                        ? new BigDecimal(Integers.value(source, bits))
                        : new BigDecimal(
                                Double.isFinite(real)
                                        ? real
                                        : real > 0 ? 1e300 : real < 0 ? -1e300 : 0);
        String name = "convert_" + target;
        if (target.isFloating()) {
            double actual = real(target, calls.call(name + suffix, source, bits));
            boolean special = source.isFloating() && (real == 0 || !Double.isFinite(real));
            assertEquals(
                    special ? real : rounded(exact, target, mode),
                    actual,
                    () -> name + suffix + " of " + exact);
            return;
        }
        BigInteger whole = exact.setScale(0, mode).toBigIntegerExact();
        BigInteger clamped = Integers.clamp(target, whole);
        assertEquals(
                clamped,
                Integers.value(target, calls.call(name + "_sat" + suffix, source, bits)),
                () -> name + "_sat" + suffix + " of " + exact);
        if (!source.isFloating() || (clamped.equals(whole) && !Double.isNaN(real))) {
            assertEquals(
                    Integers.value(target, whole.longValue()),
                    Integers.value(target, calls.call(name + suffix, source, bits)),
                    () -> name + suffix + " of " + exact);
        }
    }

    /** Rounds to a whole number of the target's units in the last place. */
    private static double rounded(BigDecimal exact, ScalarType target, RoundingMode mode) {
        if (exact.signum() == 0) return 0;
        int precision = target == ScalarType.HALF ? 11 : target == ScalarType.FLOAT ? 24 : 53;
        int maxExponent = (1 << (target.bits() - precision - 1)) - 1;
        int exponent = Math.getExponent(exact.doubleValue());
        if (exact.abs().compareTo(new BigDecimal(Math.scalb(1.0, exponent))) < 0) exponent--;
        double unit = Math.scalb(1.0, Math.max(exponent, 1 - maxExponent) - precision + 1);
        double result = Math.abs(exact.divide(new BigDecimal(unit), 0, mode).doubleValue() * unit);
        double greatest = Math.scalb(2 - Math.scalb(1.0, 1 - precision), maxExponent);
        boolean outward =
                mode == RoundingMode.HALF_EVEN
                        || mode == (exact.signum() > 0 ? RoundingMode.CEILING : RoundingMode.FLOOR);
        if (result > greatest) result = outward ? Double.POSITIVE_INFINITY : greatest;
        return Math.copySign(result, (double) exact.signum());
    }

    private static double real(ScalarType type, long bits) {
        return switch (type) {
            case HALF -> Float.float16ToFloat((short) bits);
            case FLOAT -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
    }

    /** Ties and limits of every narrower type, each with its neighbours and in both signs. */
    private static List<Long> floats(ScalarType type) {
        var values =
                new ArrayList<>(
                        List.of(
                                0.0,
                                0.5,
                                1.5,
                                2.5,
                                127.5,
                                255.5,
                                32767.5,
                                65504.0,
                                65520.0,
                                65535.5,
                                0x1p31,
                                0x1p32,
                                0x1p63,
                                0x1p64,
                                0x1.002p0,
                                0x1.006p0,
                                0x1.000001p0,
                                0x1p-14,
                                0x1p-25,
                                0x1p-150,
                                0x1.ffffffp127,
                                Double.POSITIVE_INFINITY));
        var random = new Random(1);
        for (int i = 0; i < 10; i++)
            values.add(Math.scalb(random.nextDouble(), random.nextInt(-30, 70)));
        var inputs = new ArrayList<Long>();
        for (double value : values) {
            long bits =
                    switch (type) {
                        case HALF -> Float.floatToFloat16((float) value);
                        case FLOAT -> Float.floatToRawIntBits((float) value);
                        default -> Double.doubleToRawLongBits(value);
                    };
            for (long near = Math.max(0, bits - 1); near <= bits + 1; near++) {
                inputs.addAll(List.of(near, near | 1L << (type.bits() - 1)));
            }
        }
        assertTrue(inputs.stream().anyMatch(bits -> Double.isNaN(real(type, bits))));
        return inputs;
    }
}
