package dev.quern.builtin.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.quern.builtin.Overload;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.options.Features;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The bodies that relaxed math picks, against the specification's table for that mode. */
class RelaxedMathTest {
    private static final int SAMPLES = Boolean.getBoolean("quern.full") ? 500_000 : 3000;

    private Library library;

    private List<Constant> results(String name, Number... arguments) {
        var constants = new ArrayList<Constant>();
        for (Number argument : arguments) {
            constants.add(
                    argument instanceof Integer n
                            ? Constant.i32(n)
                            : Constant.real(Type.F32, argument.doubleValue()));
        }
        Overload overload =
                library.builtins().overloads(name).stream()
                        .filter(candidate -> candidate.result().toString().equals("float"))
                        .findFirst()
                        .orElseThrow();
        return library.evaluate(overload, Flags.FAST, constants);
    }

    private void assertWithin(double error, double expected, String name, Number... arguments) {
        double actual = ((Constant.Scalar) results(name, arguments).getFirst()).real();
        assertEquals(expected, actual, error, () -> name + List.of(arguments));
    }

    private void assertUlps(double ulps, double expected, String name, Number... arguments) {
        assertWithin(ulps * Math.ulp((float) expected), expected, name, arguments);
    }

    private void assertLogarithm(double expected, String name, float x) {
        if (x >= 0.5 && x <= 2) assertWithin(0x1p-21, expected, name, x);
        else assertUlps(3, expected, name, x);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void staysWithinTheRelaxedBounds(boolean fused) {
        library = new Library(Features.ALL.withFusedFma(fused));
        var random = new Random(1);
        for (int i = 0; i < SAMPLES; i++) {
            float x = Math.scalb(random.nextFloat(-87, 87), -random.nextInt(12));
            assertUlps(3 + Math.floor(Math.abs(2 * x)), StrictMath.exp(x), "exp", x);
            assertUlps(3 + Math.floor(Math.abs(2 * x)), StrictMath.pow(2, x), "exp2", x);
            assertUlps(8192, StrictMath.pow(10, x / 4), "exp10", x / 4);

            float positive = (float) StrictMath.exp(x);
            assertLogarithm(StrictMath.log(positive), "log", positive);
            assertLogarithm(StrictMath.log(positive) / StrictMath.log(2), "log2", positive);
            assertLogarithm(StrictMath.log10(positive), "log10", positive);

            float angle = random.nextFloat(-3.1416f, 3.1416f);
            assertWithin(0x1p-21, StrictMath.sin(angle), "sin", angle);
            assertWithin(0x1p-21, StrictMath.cos(angle), "cos", angle);
            assertWithin(0x1p-21, StrictMath.sin(angle), "sincos", angle);
            assertEquals(results("cos", angle).getFirst(), results("sincos", angle).getLast());
            assertUlps(8192, StrictMath.tan(angle / 2.01f), "tan", angle / 2.01f);

            float base = Math.copySign(random.nextFloat(0.01f, 80), angle);
            int n = random.nextInt(-18, 19);
            assertUlps(8192, StrictMath.pow(base, n), "pow", base, (float) n);
            assertUlps(8192, StrictMath.pow(base, n), "pown", base, n);
            assertUlps(8192, StrictMath.pow(Math.abs(base), angle), "powr", Math.abs(base), angle);
            double root = StrictMath.pow(Math.abs(base), 1.0 / (n | 1));
            assertUlps(8192, Math.copySign(root, base), "rootn", base, n | 1);
        }
    }

    @Test
    void everydayEdgesSurvive() {
        library = new Library(Features.ALL);
        assertWithin(0, 1, "pow", 0f, 0f);
        assertWithin(0, 0, "pow", 0f, 2.2f);
        assertWithin(0, 0, "exp", -1000f);
        assertWithin(0, 1, "cos", 0f);
        assertWithin(0, Double.NEGATIVE_INFINITY, "log", 0f);
    }

    @Test
    void onlyFloatCallsWithTheOptionAreRelaxed() {
        String source =
                "kernel void k(global float4 *f, global double *d) { *f = exp(*f); *d = exp(*d); }";
        for (String options : List.of("", "-cl-finite-math-only", "-cl-fast-relaxed-math")) {
            Module module = new Compiler(Features.ALL).compile(source, options).module();
            new Library(Features.ALL).link(module);
            boolean relaxed = options.contains("relaxed");
            assertNull(module.function(relaxed ? "_Z3expf" : "_Z10native_expf"));
            assertNotNull(module.function(relaxed ? "_Z10native_expf" : "_Z3expf"));
            assertNotNull(module.function("_Z3expd"));
        }
    }
}
