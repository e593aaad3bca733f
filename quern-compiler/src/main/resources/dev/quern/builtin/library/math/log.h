#pragma once
#include "logarithm.h"
#include "fitted/log.h"

/* log1p(f) - f, for an f from split_logarithm. */
static T log1p_minus_f(T f) {
#if T_BITS == 32
    return f * f * log1p_tail(f);
#else
    // One division saves a dozen terms: log1p(f) = 2 atanh(s), and 2 s = f - s f.
    T s = f / (2 + f);
    T square = s * s;
    T half_f_squared = 0.5 * f * f;
    return mad(s, mad(2 * square, atanh_tail(square), half_f_squared), -half_f_squared);
#endif
}
