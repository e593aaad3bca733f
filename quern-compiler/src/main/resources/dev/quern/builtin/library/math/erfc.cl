#include "exact.h"
#include "exponential.h"
#include "fitted/erfc.h"
#include "fitted/exp.h"

T erfc(T x) {
    T a = at_most(fabs(x), ERFC_REACH);
    T square = a * a;
    T rounded = mad(square, -LOG2_E, EXPONENT_ROUNDER);
    T r = subtract_ln2_times(-square, rounded - EXPONENT_ROUNDER) - product_error(a, a, square);
    T tail = scale(exp_near_zero(r) * erfc_scaled(a), rounded);
    return x < 0 ? 2 - tail : tail;
}
