#include "expm1.h"

T expm1(T x) {
    T clamped = at_most(at_least(x, -40.0f), PICK(89.0f, 710.0));
    T rounded = mad(clamped, LOG2_E, ROUNDER);
    T rest = expm1_of_remainder(clamped, rounded - ROUNDER);
    // Half of the result first: 2^n may overflow where the result does not.
    T half_scale = power_of_two(bits_of(rounded) - 1);
    T result = 2 * mad(half_scale, rest, half_scale - 0.5f);
    return fabs(x) < 0x1p-60f ? x : result;
}
