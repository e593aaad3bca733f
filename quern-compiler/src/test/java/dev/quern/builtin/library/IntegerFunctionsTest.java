package dev.quern.builtin.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.options.Features;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** The integer functions against their definitions on unbounded integers. */
class IntegerFunctionsTest {
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"BOOL", "HALF", "FLOAT", "DOUBLE"})
    void scalarsAndVectors(ScalarType scalar) {
        var calls = new Calls(Features.ALL);
        checkAll(calls, scalar);
        checkAll(calls, scalar.withLanes(3));
    }

    @ParameterizedTest
    @EnumSource(names = {"INT", "UINT"})
    void withoutWiderIntegers(ScalarType scalar) {
        checkAll(
                new Calls(Features.ALL.withPointerBits(32).without("__opencl_c_int64")),
                scalar.withLanes(2));
    }

    private static void checkAll(Calls calls, CType type) {
        ScalarType scalar = type.scalar();
        List<Long> edges = Integers.edges(scalar);
        var random = new Random(1);
        for (int i = 0; i < 500; i++) {
            long[] in = new long[3];
            Arrays.setAll(
                    in,
                    _ ->
                            random.nextInt(4) == 0
                                    ? random.nextLong()
                                    : edges.get(random.nextInt(edges.size())));
            BigInteger x = Integers.value(scalar, in[0]);
            BigInteger y = Integers.value(scalar, in[1]);
            BigInteger z = Integers.value(scalar, in[2]);
            BigInteger high = x.multiply(y).shiftRight(scalar.bits());
            BigInteger turned =
                    Integers.value(scalar.toUnsigned(), in[0])
                            .shiftLeft((int) in[1] & (scalar.bits() - 1));
            check(calls, "abs", type, x.abs(), in[0]);
            check(calls, "abs_diff", type, x.subtract(y).abs(), in[0], in[1]);
            check(calls, "add_sat", type, Integers.clamp(scalar, x.add(y)), in[0], in[1]);
            check(calls, "sub_sat", type, Integers.clamp(scalar, x.subtract(y)), in[0], in[1]);
            check(calls, "hadd", type, x.add(y).shiftRight(1), in[0], in[1]);
            check(calls, "rhadd", type, x.add(y).add(BigInteger.ONE).shiftRight(1), in[0], in[1]);
            check(calls, "rotate", type, turned.or(turned.shiftRight(scalar.bits())), in[0], in[1]);
            check(calls, "mul_hi", type, high, in[0], in[1]);
            check(calls, "mad_hi", type, high.add(z), in);
            check(calls, "mad_sat", type, Integers.clamp(scalar, x.multiply(y).add(z)), in);
            check(calls, "clamp", type, x.max(y).min(z), in);
            check(calls, "bitselect", type, x.andNot(z).or(y.and(z)), in);
        }
    }

    private static void check(
            Calls calls, String name, CType type, BigInteger expected, long... in) {
        assertEquals(
                Integers.value(type.scalar(), expected.longValue()),
                Integers.value(type.scalar(), calls.call(name, type, in)),
                () -> name + " on " + type + " " + Arrays.toString(in));
    }
}
