package dev.quern.transform.call.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.quern.ir.Constant;
import dev.quern.ir.Value;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

/** The values of simplified calls, at the inputs that break careless rewrites. */
class CallValuesTest {
    private static Constant.Scalar folded(String type, String call, String options) {
        Value result = Snippets.result(Snippets.simplify(type, call, options));
        return (Constant.Scalar) assertInstanceOf(Constant.class, result, call).lane(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    asin asinh asinpi atan atanh atanpi cbrt erf expm1 sin sinh sinpi tan tanh tanpi sqrt | 0 | 0
                    asin asinh asinpi atan atanh atanpi cbrt erf expm1 sin sinh sinpi tan tanh tanpi | -0.0 | -0.0
                    cos cosh cospi erfc exp exp2 exp10 | 0    | 1
                    cos cosh cospi erfc exp exp2 exp10 | -0.0 | 1
                    acos                | 0  | 1.5707963267948966
                    acos                | -1 | 3.141592653589793
                    acos acospi acosh log log2 log10 | 1 | 0
                    acospi              | 0  | 0.5
                    acospi              | -1 | 1
                    asin                | -1 | -1.5707963267948966
                    asinpi              | 1  | 0.5
                    atan                | 1  | 0.7853981633974483
                    atanpi              | -1 | -0.25
                    cbrt sqrt rsqrt tgamma | 1 | 1
                    cbrt                | -1 | -1
                    exp2                | 1  | 2
                    exp10               | 1  | 10
                    log2 tgamma         | 2  | 1
                    log10               | 10 | 1
                    sqrt                | 2  | 1.4142135623730951
                    tgamma              | 3  | 2
                    tgamma              | 4  | 6
                    sinpi               | 1  | 0
                    tanpi               | 0.5 | Infinity
                    """)
    void wellKnownValuesAreExact(String names, double argument, double expected) {
        for (String type : List.of("float", "double", "half2")) {
            for (String name : names.split(" ", -1)) {
                Constant.Scalar result = folded(type, name + "((T)" + argument + ")", "");
                var rounded = (Constant.Scalar) Constant.real(result.type(), expected);
                assertEquals(rounded.real(), result.real(), name + " on " + type);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    atanh(0.5f)       | 0.5493061443340549
                    rootn(-32.f, 5)   | -2
                    asinh(-1e10f)     | -23.7189981105004
                    expm1(1e-20f)     | 1e-20
                    log(M_E_F)        | 1
                    exp(1.f)          | 2.718281828459045
                    rsqrt(2.f)        | 0.7071067811865476
                    sinpi(1.f)        | 0
                    native_exp(0.f)   | 1
                    native_cos(0.f)   | 1
                    native_sin(0.f)   | 0
                    half_log(1.f)     | 0
                    half_exp2(1.f)    | 2
                    fma(0x1.000002p0f, 0x1.fffffcp-1f, -1.f) | -1.4210854715202004e-14
                    """)
    void hardConstantsFoldWellInAnyMode(String call, double expected) {
        for (String options : List.of("", "-cl-fast-relaxed-math")) {
            double actual = folded("float", call, options).real();
            assertEquals(expected, actual, 2 * Math.ulp((float) expected), options);
        }
    }

    @ParameterizedTest
    @CsvSource({"S,exp", "U,exp", "U,log", "S,tan", "U,sin", "S,native_log2"})
    void foldingChangesNoBit(String modes, String name) {
        String options = CallRulesTest.options(modes);
        var unfolded = Snippets.runner(Snippets.compile("float", name + "(x)", options));
        for (float x : new float[] {0.3f, 7.7f, 41.5f}) {
            double constant = folded("float", name + "(" + x + "f)", options).real();
            assertEquals(unfolded.at(x, 0, 0, 0), constant);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    S | powr(-2.f, 2.f)      | 0         | 0   | NaN
                    Z | powr(x, 0.f)         | -1        | 0   | NaN
                    Z | powr(x, 0.f)         | 0         | 0   | NaN
                    Z | powr(x, 0.f)         | Infinity  | 0   | NaN
                    Z | powr(x, 2.f)         | -1        | 0   | NaN
                    Z | powr(x, -1.f)        | -1        | 0   | NaN
                    Z | powr(x, 1.f)         | -1        | 0   | NaN
                    F | powr(x, 1.f)         | -0.0      | 0   | 0
                    F | pow(x, .5f)          | -0.0      | 0   | 0
                    Z | pow(x, .5f)          | -Infinity | 0   | Infinity
                    S | pow(x, -.5f)         | -0.0      | 0   | Infinity
                    Z | pow(x, -.5f)         | -Infinity | 0   | 0
                    F | powr(x, .5f)         | -0.0      | 0   | 0
                    S | powr(x, -.5f)        | -0.0      | 0   | Infinity
                    FZ | pown(x, -2)         | 0x1p70    | 0   | 0x1p-140
                    S | pow(x, 1e10f)        | -1        | 0   | 1
                    S | pow(x, (float)(n + 16777217)) | -1 | 0 | 1
                    S | pow(fabs(x), y)      | 0         | 0   | 1
                    S | pow(fabs(x), y)      | 1         | NaN | 1
                    S | pow(fabs(x), y)      | Infinity  | 0   | 1
                    F | rootn(x, 2)          | -0.0      | 0   | 0
                    S | rootn(x, -2)         | -0.0      | 0   | Infinity
                    Z | fma(0.f, x, y)       | Infinity  | 1   | NaN
                    F | fma(0.f, x, y)       | 1         | -0.0 | 0
                    F | mad(x, y, 0.f)       | -1        | 0   | 0
                    S | half_divide(x, 0x1p-140f) | 0x1p-120 | 0 | 0x1p20
                    FU | pown(x, n)          | 0         | 0   | 1
                    FU | pow(fabs(x), y)     | 0         | 0   | 1
                    FU | powr(x, y)          | 0         | 2.5 | 0
                    FU | pown(x, n + 13)     | -2        | 0   | -8192
                    """)
    void counterExamplesKeepTheirValues(
            String modes, String call, double x, double y, double expected) {
        var module = Snippets.simplify("float", call, CallRulesTest.options(modes));
        assertEquals(expected, Snippets.runner(module).at(x, y, 0, 0));
    }
}
