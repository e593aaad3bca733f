/*
 * An exponential is 2^n times a polynomial in a small remainder. It has no rare path: underflow
 * is everyday work (a Gaussian's tail), so the argument is clamped and 2^n applied in two steps.
 * The lower clamp is at n = -2 BIAS, where the steps are zeros: a product that underflows is slow.
 */
#pragma once
#include "real.h"
#include "fitted/constants.h"

/* As ROUNDER, but leaves in the low bits the sum of two biased exponents. */
#define EXPONENT_ROUNDER (ROUNDER + 2 * BIAS)

/* x * 2^n, given rounded = n + EXPONENT_ROUNDER and n from -2 * BIAS to 2 * BIAS - 2. */
static T scale(T x, T rounded) {
    Word first = bits_of(rounded) >> 1;
    Word second = bits_of(rounded) - first;
    return x * from_bits(first << FRACTION_BITS) * from_bits(second << FRACTION_BITS);
}

/* x - n log(2). The first product is exact, fused or not. */
static T subtract_ln2_times(T x, T n) {
    return mad(n, -LN2_2, mad(n, -LN2_1, x));
}
