package dev.quern.transform.call.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.ir.Constant;
import dev.quern.ir.Type;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;

/**
 * With no option, a rewritten call keeps the special cases of the library's own function, and stays
 * within the error bound of the JDK's value.
 */
class StrictRewritesTest {
    private static final double[] SPECIAL = {
        0, -0.0, 1, -1, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
    };

    record Case(String type, String call, DoubleBinaryOperator exact, boolean rounded) {
        @Override
        public String toString() {
            return call + " on " + type;
        }
    }

    @Provide
    Arbitrary<Case> cases() {
        var cases = new ArrayList<Case>();
        for (String type : List.of("half", "float", "double")) {
            for (double n : new double[] {0, 1, -1, 2, -2, 0.5, -0.5, 3, 2.5, 13, -14}) {
                for (String name : List.of("pow", "powr")) {
                    String tail = ", (T)" + n + ")";
                    cases.add(
                            new Case(
                                    type,
                                    name + "(x" + tail,
                                    (x, _) -> StrictMath.pow(x, n),
                                    false));
                    cases.add(
                            new Case(
                                    type,
                                    name + "(fabs(x)" + tail,
                                    (x, _) -> StrictMath.pow(Math.abs(x), n),
                                    false));
                    cases.add(
                            new Case(
                                    type,
                                    name + "((T)" + n + ", y)",
                                    (_, y) -> StrictMath.pow(n, y),
                                    false));
                }
            }
            cases.add(new Case(type, "pow((T)10, y)", (_, y) -> StrictMath.pow(10, y), false));
            cases.add(new Case(type, "pow(x, (T)(char)n)", (x, _) -> StrictMath.pow(x, -5), false));
            cases.add(new Case(type, "rootn(x, 3)", (x, _) -> StrictMath.cbrt(x), false));
            for (int n = -2; n <= 2; n++) {
                double power = n;
                cases.add(
                        new Case(
                                type,
                                "pown(x, " + n + ")",
                                (x, _) -> StrictMath.pow(x, power),
                                false));
                cases.add(
                        new Case(
                                type,
                                "rootn(x, " + n + ")",
                                (x, _) -> StrictMath.pow(x, 1 / power),
                                false));
            }
            cases.add(new Case(type, "fma(x, (T)1, y)", (x, y) -> x + y, true));
            cases.add(new Case(type, "fma(x, y, (T)-0.0)", (x, y) -> x * y, true));
            cases.add(new Case(type, "fma(x, y, (T)0)", (x, y) -> Math.fma(x, y, 0), true));
            cases.add(new Case(type, "fma(x, (T)0, y)", (x, y) -> x * 0 + y, true));
            cases.add(
                    new Case(type, "n < 0 ? sin(x) : cos(x)", (x, _) -> StrictMath.sin(x), false));
            cases.add(
                    new Case(type, "n > 0 ? sin(x) : cos(x)", (x, _) -> StrictMath.cos(x), false));
        }
        return Arbitraries.of(cases);
    }

    /** There are fewer cases than tries, so each one is run. */
    @Property(seed = "1", tries = 1000)
    void keepSpecialCasesAndBounds(@ForAll("cases") Case c) {
        var plain = Snippets.runner(Snippets.compile(c.type, c.call, ""));
        var rewritten = Snippets.runner(Snippets.simplify(c.type, c.call, ""));
        Type type = plain.function().returnType();
        var random = new Random(c.call.hashCode());
        var inputs = new ArrayList<Double>();
        for (double special : SPECIAL) inputs.add(special);
        for (int i = 0; i < 6; i++) {
            inputs.add(((Constant.Scalar) Constant.of(type, random.nextLong())).real());
            inputs.add(rounded(type, 4 * random.nextGaussian()));
        }
        inputs.add(((Constant.Scalar) Constant.of(type, 3)).real());
        for (double x : inputs) {
            for (double y : c.call.contains("y") ? inputs : List.of(0.0)) {
                double before = plain.at(x, y, 0, -5);
                double after = rewritten.at(x, y, 0, -5);
                String where = c + " at " + x + ", " + y;
                double exact = c.exact.applyAsDouble(x, y);
                // The JDK has pow(1, inf) as NaN, where C has 1.
                if (c.rounded || !Double.isFinite(before) || before == 0 || Double.isNaN(exact)) {
                    assertEquals(before, after, where);
                } else {
                    assertEquals(exact, after, 4 * ulp(type, exact), where);
                }
            }
        }
    }

    private static double rounded(Type type, double x) {
        return ((Constant.Scalar) Constant.real(type, x)).real();
    }

    private static double ulp(Type type, double x) {
        if (type.bits() == 64) return Math.ulp(x);
        return type.bits() == 32
                ? Math.ulp((float) x)
                : Math.max(0x1p13 * Math.ulp((float) x), 0x1p-24);
    }
}
