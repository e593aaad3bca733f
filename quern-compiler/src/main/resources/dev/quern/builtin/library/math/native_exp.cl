/* Subnormal results are zero, and the error of native_exp and native_exp10 grows with |x|. */
#include "real.h"
#include "fitted/constants.h"
#include "fitted/native_exp2.h"

T native_exp2(T x) {
    // At the two ends, the bits of the power of two are those of zero and infinity.
    x = at_most(at_least(x, -127.0f), 128.0f);
    T n = floor(x);
    return exp2_of_fraction(x - n) * rounded_power(n + BIASED_ROUNDER);
}

T native_exp(T x) {
    return native_exp2(x * LOG2_E);
}

T native_exp10(T x) {
    return native_exp2(x * LOG2_10);
}

T native_powr(T x, T y) {
    return native_exp2(y * native_log2(x));
}
