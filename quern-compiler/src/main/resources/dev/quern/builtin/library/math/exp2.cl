#include "exponential.h"
#include "fitted/exp2.h"

T exp2(T x) {
    x = at_most(at_least(x, PICK(-254.0f, -2046.0)), PICK(128.0f, 1024.0));
    T rounded = x + EXPONENT_ROUNDER;
    return scale(exp2_near_zero(x - (rounded - EXPONENT_ROUNDER)), rounded);
}
