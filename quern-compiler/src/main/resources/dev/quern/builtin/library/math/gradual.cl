/*
 * Double arithmetic with gradual underflow, for a target that takes and gives zero for a subnormal
 * number. Each function tries the target's operation. Where that may have flushed, it works again
 * on numbers that are lifted by 2^1022, so that the least normal number is 1.
 */
#include "real.h"

#define LIFT ((Word)(BIAS - 1) << FRACTION_BITS)

/* x 2^1022, for |x| < 4. A subnormal number has no leading one, so the one it gains is taken off. */
static T lifted(T x) {
    T raised = from_bits(magnitude_bits(x) + LIFT);
    return flip_sign(raised < 1 ? raised + (raised - 1) : raised, bits_of(x));
}

/* x 2^-1022, for an x from 0 up. Below 1, adding 1 rounds it and leaves the encoding in the sum. */
static T lowered(T x) {
    return from_bits(bits_of(x < 1 ? (x + 1) * 0.5 : x) - LIFT);
}

T __gradual_add(T x, T y) {
    if (!(fabs(x) + fabs(y) < 0x1p-960)) return x + y;
    T sum = lifted(x) + lifted(y);
    return flip_sign(lowered(fabs(sum)), bits_of(sum));
}

/* The leading 26 bits, rounded so that the rest has no more. Products of such halves are exact. */
#define rounded_half(x) from_bits((bits_of(x) + 0x4000000) & ~0x7fffffful)

/* A product below 1, moved off a tie between two subnormal numbers if rounding put it there. */
static T off_false_tie(T a, T b, T product) {
    T a_high = rounded_half(a), a_low = a - a_high;
    T b_high = rounded_half(b), b_low = b - b_high;
    T excess = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    T lost = product - (product + 1 - 1);
    return fabs(lost) == 0x1p-53 & lost * excess > 0 ? product + lost : product;
}

T __gradual_multiply(T x, T y) {
    T product = x * y;
    if (fabs(product) > 0) return product;
    Word p = magnitude_bits(x), q = magnitude_bits(y);
    T a = lifted(from_bits(min(p, q))), b = from_bits(max(p, q));
    product = a * b;
    if (product < 1) product = off_false_tie(a, b, product);
    return flip_sign(product < INFINITY ? lowered(product) : product, bits_of(x) ^ bits_of(y));
}

T __gradual_divide(T x, T y) {
    T quotient = x / y;
    return fabs(quotient) > 0 & fabs(quotient) < INFINITY ? quotient : __rounded_divide(x, y);
}

T __gradual_sqrt(T x) {
    bool tiny = fabs(x) < LEAST_NORMAL;
    return sqrt(tiny ? lifted(x) : x) * (tiny ? 0x1p-511 : 1);
}

/* What stands for x when it is compared with y. The target cannot tell two tiny numbers apart. */
T __gradual_rank(T x, T y) {
    return fabs(x) + fabs(y) < LEAST_NORMAL ? lifted(x) : x;
}
