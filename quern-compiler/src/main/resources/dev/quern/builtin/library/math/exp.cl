#include "exponential.h"
#include "fitted/exp.h"

T exp(T x) {
    x = at_most(at_least(x, PICK(-176.0f, -1418.0)), PICK(89.0f, 710.0));
    T rounded = mad(x, LOG2_E, EXPONENT_ROUNDER);
    return scale(exp_near_zero(subtract_ln2_times(x, rounded - EXPONENT_ROUNDER)), rounded);
}
