#include "expm1.h"

/* With t = expm1(2x), tanh(x) = t / (t + 2). */
T tanh(T x) {
    T twice = 2 * at_most(fabs(x), PICK(10.0f, 20.0));
    T rounded = mad(twice, LOG2_E, ROUNDER);
    T power = power_of_two(bits_of(rounded));
    T t = mad(power, expm1_of_remainder(twice, rounded - ROUNDER), power - 1);
    return copysign(__divide(t, t + 2), x);
}
