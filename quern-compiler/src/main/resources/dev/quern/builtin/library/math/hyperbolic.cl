#include "exponential.h"
#include "fitted/hyperbolic.h"

/*
 * (e^x + sign e^-x) / 2, with no division. With |x| = n log(2) + r and q = sign 4^-n, that is
 * 2^(n-1) ((1 + q) cosh(r) + (1 - q) sinh(r)).
 */
static T mean_of_exponentials(T x, T sign) {
    x = at_most(fabs(x), PICK(90.0f, 711.0));
    T rounded = mad(x, LOG2_E, EXPONENT_ROUNDER - 1);
    T n = rounded - (EXPONENT_ROUNDER - 1);
    T r = subtract_ln2_times(x, n);
    T q = sign * power_of_two(bits_of(mad(at_most(n, 32.0f), (T)-2, ROUNDER)));
    T square = r * r;
    T sinh_r = mad(r * square, sinh_tail(square), r);
    T cosh_r_minus_1 = square * cosh_tail(square);
    return scale((1 + q) + mad(1 - q, sinh_r, (1 + q) * cosh_r_minus_1), rounded);
}

T sinh(T x) {
    return copysign(mean_of_exponentials(x, (T)-1), x);
}

T cosh(T x) {
    return mean_of_exponentials(x, (T)1);
}
