/*
 * x^y is exp2(y log2(x)). The exponential magnifies the error of the logarithm by up to the
 * largest exponent, so the logarithm is carried as the sum of two numbers.
 */
#pragma once
#include "exact.h"
#include "logarithm.h"
#include "fitted/exp2.h"
#include "fitted/power.h"

/* log2(x) as the result plus *low. With s = f / (2 + f), log2(1 + f) is 2 log2(e) atanh(s). */
static T log2_in_two_parts(T x, private T *low) {
    T e;
    T f = split_logarithm(x, &e);
    T inverse = 1 / (2 + f);
    T s = f * inverse;
    T s_error = cancelling_mad(-s, f, mad(s, (T)-2, f)) * inverse;
    T square = s * s;
    T cube = s * square;
    T slope = 2 * LOG2_E;
    T series = log2_tail(square);
    T small = mad(s_error, mad(square, slope, slope), s * (2 * LOG2_E_REST));
    T tail = mad(cube, series, small);
    T high = mad(s, slope, tail) + e;
    T rest = cancelling_mad(s, slope, e - high);
#if T_BITS == 32
    *low = rest + tail;
#else
    // Double's exponents are eight times as large, enough for the cube's rounding to show.
    T cube_error = mad(s, product_error(s, s, square), product_error(s, square, cube));
    *low = cancelling_mad(cube, series, rest) + mad(cube_error, series, small);
#endif
    return high;
}

/* factor * exp2(y * logarithm + correction), for a tiny correction and a moderate factor. */
static T exp2_of_product(T y, T logarithm, T correction, T factor) {
    T rounded = mad(y, logarithm, BIASED_ROUNDER);
    T n = rounded - BIASED_ROUNDER;
    T r = cancelling_mad(y, logarithm, -n) + correction;
    T second_step = 1;
    if (!(fabs(n) < BIAS)) {
        T limit = BIAS + BIAS / 2;
        T clamped = at_most(at_least(n, -limit), limit);
        r = clamped == n ? r : 0 * clamped;
        rounded = mad(clamped, (T)0.5f, BIASED_ROUNDER);
        T rest = clamped - (rounded - BIASED_ROUNDER);
        // A product that underflows is slow, and one with zero is not.
        second_step = n < -limit ? 0 : rounded_power(rest + BIASED_ROUNDER);
    }
    return factor * exp2_near_zero(r) * rounded_power(rounded) * second_step;
}
