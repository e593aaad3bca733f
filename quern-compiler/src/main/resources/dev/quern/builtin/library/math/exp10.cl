#include "exponential.h"
#include "fitted/exp10.h"

T exp10(T x) {
    x = at_most(at_least(x, PICK(-76.5f, -616.0)), PICK(39.0f, 309.0));
    T rounded = mad(x, LOG2_10, EXPONENT_ROUNDER);
    T n = rounded - EXPONENT_ROUNDER;
    return scale(exp10_near_zero(mad(n, -LOG10_2_2, mad(n, -LOG10_2_1, x))), rounded);
}
