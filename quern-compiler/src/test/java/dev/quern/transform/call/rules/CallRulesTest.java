package dev.quern.transform.call.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.ArrayList;

/** Each rewrite where it fires, and where it must not. F, Z and U stand for the three options. */
class CallRulesTest {
    static String options(String modes) {
        var options = new ArrayList<String>();
        if (modes.contains("F")) options.add("-cl-finite-math-only");
        if (modes.contains("Z")) options.add("-cl-no-signed-zeros");
        if (modes.contains("U")) options.add("-cl-unsafe-math-optimizations");
        return String.join(" ", options);
    }

    private static String simplified(String type, String call, String options) {
        return Snippets.show(Snippets.result(Snippets.simplify(type, call, options)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    S  | pow(x, 0.f)           | 1
                    S  | pow(x, -0.f)          | 1
                    S  | pow(x, 1.f)           | x
                    S  | pow(x, 2.f)           | fmul(x, x)
                    S  | pow(x, -1.f)          | fdiv(1, x)
                    S  | pown(x, 0)            | 1
                    S  | pown(x, 1)            | x
                    S  | pown(x, 2)            | fmul(x, x)
                    S  | pown(x, -1)           | fdiv(1, x)
                    FZ | pow(x, y)             | pow(x, y)
                    FZ | pown(x, n)            | pown(x, n)
                    F  | powr(x, 0.f)          | 1
                    Z  | powr(x, 0.f)          | powr(x, 0)
                    S  | powr(fabs(x), 0.f)    | powr(fabs(x), 0)
                    F  | powr(x, 2.f)          | fmul(x, x)
                    Z  | powr(x, 2.f)          | powr(x, 2)
                    S  | powr(fabs(x), 2.f)    | fmul(fabs(x), fabs(x))
                    F  | powr(x, -1.f)         | fdiv(1, x)
                    Z  | powr(x, -1.f)         | powr(x, -1)
                    FZ | powr(x, 1.f)          | x
                    F  | powr(x, 1.f)          | powr(x, 1)
                    Z  | powr(x, 1.f)          | powr(x, 1)
                    FZ | pow(x, .5f)           | sqrt(x)
                    F  | pow(x, .5f)           | sqrt(fadd(x, 0))
                    Z  | pow(x, .5f)           | select(fcmp(x, -Infinity), Infinity, sqrt(x))
                    S  | pow(x, .5f)           | select(fcmp(x, -Infinity), Infinity, sqrt(fadd(x, 0)))
                    S  | pow(x * x, .5f)       | sqrt(fmul(x, x))
                    F  | pow(x, -.5f)          | rsqrt(x)
                    Z  | pow(x, -.5f)          | select(fcmp(x, -Infinity), 0, rsqrt(x))
                    Z  | powr(x, .5f)          | sqrt(x)
                    F  | powr(x, .5f)          | sqrt(fadd(x, 0))
                    Z  | powr(x, -.5f)         | rsqrt(x)
                    F  | powr(x, -.5f)         | rsqrt(x)
                    S  | powr(x, -.5f)         | rsqrt(fadd(x, 0))
                    Z  | native_powr(x, .5f)   | native_sqrt(x)
                    U  | pow(x, 5.f)           | fmul(x, fmul(fmul(x, x), fmul(x, x)))
                    U  | powr(x, 3.f)          | fmul(x, fmul(x, x))
                    U  | pown(x, -2)           | fdiv(1, fmul(x, x))
                    FZ | pown(x, -2)           | pown(x, -2)
                    FZ | powr(x, 3.f)          | powr(x, 3)
                    U  | powr(x, 13.f)         | exp2(fmul(log2(x), 13))
                    U  | powr(x, y)            | exp2(fmul(y, log2(x)))
                    U  | powr(8.f, y)          | exp2(fmul(y, 3))
                    FZ | powr(x, y)            | powr(x, y)
                    U  | pow(x, 14.f)          | exp2(fmul(log2(fabs(x)), 14))
                    U  | pown(x, 13)           | copysign(exp2(fmul(log2(fabs(x)), 13)), x)
                    U  | pow(x, y)             | pow(x, y)
                    S  | pow(x, 14.f)          | pown(x, 14)
                    S  | pow(x, 1e10f)         | pow(x, 1.0E10)
                    S  | pow(x, 2147483648.f)  | pow(x, 2.1474836E9)
                    S  | pow(x, 2.5f)          | pow(x, 2.5)
                    S  | pow(x, (float)(short)n) | pown(x, sext(trunc(n)))
                    FZ | pow(x, (float)n)      | pow(x, sitofp(n))
                    S  | pow(3.f, y)           | powr(3, y)
                    S  | pow(fabs(x), 2.5f)    | powr(fabs(x), 2.5)
                    S  | pow(-3.f, y)          | pow(-3, y)
                    S  | pow(0.f, y)           | pow(0, y)
                    S  | pow(INFINITY, y)      | pow(Infinity, y)
                    FZ | pow(fabs(x), y)       | pow(fabs(x), y)
                    U  | pow(fabs(x), y)       | select(fcmp(y, 0), 1, exp2(fmul(y, log2(fabs(x)))))
                    S  | pow(1.f, y)           | 1
                    S  | powr(1.f, y)          | powr(1, y)
                    S  | pow(2.f, y)           | exp2(y)
                    S  | powr(10.f, y)         | exp10(y)
                    S  | rootn(x, 1)           | x
                    S  | rootn(x, -1)          | fdiv(1, x)
                    S  | rootn(x, 3)           | cbrt(x)
                    S  | rootn(x, 0)           | NaN
                    FU | rootn(x, -3)          | rootn(x, -3)
                    FU | rootn(x, n)           | rootn(x, n)
                    Z  | rootn(x, 2)           | sqrt(x)
                    F  | rootn(x, 2)           | sqrt(fadd(x, 0))
                    Z  | rootn(x, -2)          | rsqrt(x)
                    F  | rootn(x, -2)          | rsqrt(x)
                    S  | rootn(x, -2)          | rsqrt(fadd(x, 0))
                    FZ | fma(0.f, y, z)        | z
                    FZ | mad(x, -0.f, z)       | z
                    F  | fma(0.f, y, z)        | fma(0, y, z)
                    Z  | mad(x, 0.f, z)        | mad(x, 0, z)
                    S  | fma(1.f, y, z)        | fadd(y, z)
                    S  | mad(x, 1.f, z)        | fadd(x, z)
                    FU | fma(x, 2.f, z)        | fma(x, 2, z)
                    S  | fma(x, y, -0.f)       | fmul(x, y)
                    Z  | mad(x, y, 0.f)        | fmul(x, y)
                    F  | fma(x, y, 0.f)        | fma(x, y, 0)
                    S  | native_recip(4.f)     | 0.25
                    S  | half_recip(-8.f)      | -0.125
                    S  | half_recip(x)         | half_recip(x)
                    S  | native_divide(x, 5.f) | fmul(x, 0.2)
                    S  | half_divide(x, 5.f)   | fmul(x, 0.2)
                    S  | half_divide(x, 1e-40f) | half_divide(x, 1.0E-40)
                    S  | half_divide(x, 2e38f) | half_divide(x, 2.0E38)
                    S  | native_divide(x, y)   | native_divide(x, y)
                    S  | x / 4                 | fmul(x, 0.25)
                    FZ | x / 5                 | fdiv(x, 5)
                    S  | x / 0x1p127f          | fdiv(x, 1.7014118E38)
                    U  | sqrt(x)               | native_sqrt(x)
                    FZ | sqrt(x)               | sqrt(x)
                    FU | sin(x) * exp(y)       | fmul(sin(x), exp(y))
                    S  | pow(x, sqrt(2 * exp2(1.f))) | fmul(x, x)
                    """)
    void onFloats(String modes, String call, String expected) {
        assertEquals(expected, simplified("float", call, options(modes)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    float4  | S | pow(x, (T)2)              | fmul(x, x)
                    float2  | U | pow(x, (T)(2, 3))         | pow(x, 2)
                    float3  | S | rootn(x, (int3)3)         | cbrt(x)
                    double8 | S | pow(x, (T)7)              | pown(x, 7)
                    double  | S | pow(x, (T)n)              | pown(x, n)
                    double  | S | pow(x, (T)(uint)n)        | pow(x, uitofp(n))
                    double  | U | sqrt(x)                   | sqrt(x)
                    double  | U | powr(x, y)                | exp2(fmul(y, log2(x)))
                    half    | U | powr(x, y)                | powr(x, y)
                    half2   | S | exp2((T)1)                | 2
                    half4   | S | fma(x, (T)1, z)           | fadd(x, z)
                    int4    | S | rotate((T)3, (T)4)        | 48
                    uint    | S | (T)get_global_id(0)       | trunc(get_global_id(0))
                    float4  | S | sin(x) - cos(x)           | fsub(sincos(x, &), load(&))
                    double  | S | cos(x) - sincos(x, &c)    | fsub(load(&), sincos(x, &))
                    half    | S | sin(x) - cos(x)           | fsub(sin(x), cos(x))
                    float   | S | sin(x) - cos(y)           | fsub(sin(x), cos(y))
                    float   | S | native_sin(x) - cos(x)    | fsub(native_sin(x), cos(x))
                    float   | S | sin(x) - sin(x)           | fsub(sin(x), sin(x))
                    float   | S | (y = sincos(0.f, &c), c - y) | 1
                    float   | S | (y = frexp(12.f, &i), y + i) | 4.75
                    """)
    void onOtherTypes(String type, String modes, String call, String expected) {
        assertEquals(expected, simplified(type, call, options(modes)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    float  | all            | exp(x) - tan(y) | fsub(native_exp(x), native_tan(y))
                    float4 | log2,powr      | powr(log2(x), log(y)) | native_powr(native_log2(x), log(y))
                    float  | all            | half_exp(x)     | half_exp(x)
                    float  | all            | pow(x, y)       | pow(x, y)
                    double | all            | exp(x)          | exp(x)
                    half   | all            | exp(x)          | exp(x)
                    float  | sin,cos,sincos | (y = sincos(x, &c), y - c) | fsub(native_sin(x), native_cos(x))
                    float  | sin,sincos     | sincos(x, &c)   | sincos(x, &)
                    float  | sin,cos        | sincos(x, &c)   | sincos(x, &)
                    """)
    void nativeFormsOnRequest(String type, String list, String call, String expected) {
        assertEquals(expected, simplified(type, call, "--use-native=" + list));
    }
}
