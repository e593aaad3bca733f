#include "real.h"
#include "fitted/constants.h"
#include "fitted/lgamma.h"

/* For a >= 0. The zeros at 1 and 2 are factored out, so the error stays relative near them. */
static T lgamma_of_positive(T a) {
    T logarithm = log(a);
    if (a >= 8) return mad(a - 0.5f, logarithm - 1, stirling_rest(1 / a));
    T t = a < 1 ? a : a - 1;
    return t * (t - 1) * lgamma_ratio(t) + (a < 1 ? -logarithm : 0);
}

T lgamma_r(T x, private int *sign) {
    T a = fabs(x);
    T result = lgamma_of_positive(a);
    *sign = x > 0;
    if (x < 0) {
        T sine = sinpi(x);
        *sign = (sine > 0) - (sine < 0);
        // Near zero the product would underflow, and lgamma is even to the last bit.
        T reflected = log(PI / fabs(a * sine)) - result;
        result = a == trunc(a) ? INFINITY : a < 0x1p-60f ? result : reflected;
    }
    return result;
}

T lgamma(T x) {
    int sign;
    return lgamma_r(x, &sign);
}
