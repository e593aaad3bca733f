/* Takes a finite, nonzero number apart, subnormal or not. */
#pragma once
#include "real.h"

/* The significand as an integer whose top bit is bit FRACTION_BITS; *exponent is ilogb(x). */
static Word unpack(T x, private int *exponent) {
    Word bits = magnitude_bits(x);
    int shift = max((int)clz(bits) - (T_BITS - 1 - FRACTION_BITS), 0);
    bits <<= shift;
    *exponent = (int)(bits >> FRACTION_BITS) - BIAS - shift;
    return (bits & FRACTION_MASK) | (FRACTION_MASK + 1);
}
