/* A logarithm is that of a power of two plus that of a number near 1. */
#pragma once
#include "real.h"
#include "fitted/constants.h"

#define ROOT_HALF_BITS PICK(0x3f3504f3u, 0x3fe6a09e667f3bcdul)

static bool is_positive_normal(T x) {
    return bits_of(x) - bits_of(LEAST_NORMAL) < (Word)(2 * BIAS) << FRACTION_BITS;
}

/*
 * Finds e and f with x = 2^e (1 + f) and 1 + f between sqrt(1/2) and sqrt(2). Where the logarithm
 * is infinite or NaN, e is that value, and f is still finite.
 */
static T split_logarithm(T x, private T *e) {
    T adjustment = 0;
    if (!is_positive_normal(x)) {
        T special = x == 0 ? -INFINITY : x < 0 ? NAN : x;
        adjustment = x > 0 && x < 1 ? -64 : special;
        x *= 0x1p64f;
    }
    Word offset = bits_of(x) - ROOT_HALF_BITS;
    int top_word = (int)(offset >> (T_BITS - 32));
    *e = (T)(top_word >> (FRACTION_BITS - (T_BITS - 32))) + adjustment;
    return from_bits((offset & FRACTION_MASK) + ROOT_HALF_BITS) - 1;
}
