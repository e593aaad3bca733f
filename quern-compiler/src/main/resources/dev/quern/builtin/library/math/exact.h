/* The rounding errors of sums and products, for working beyond T's precision. */
#pragma once
#include "real.h"

/* a + b - sum, where sum is a + b rounded (Knuth). */
static T sum_error(T a, T b, T sum) {
    T b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

#if HAS_FUSED_FMA

#define product_error(a, b, product) __fma(a, b, -(product))
#define cancelling_mad(a, b, c) __fma(a, b, c)

#else

/* The leading half of x's significand. Masking, unlike Veltkamp's split, cannot overflow. */
#define leading_half(x) from_bits(bits_of(x) & PICK(0xfffff000u, 0xfffffffff8000000ul))

/* a * b - product, where product is a * b rounded (Dekker). */
static T product_error(T a, T b, T product) {
    T a_high = leading_half(a), a_low = a - a_high;
    T b_high = leading_half(b), b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* a * b + c, about as accurate as if fused, for a c that cancels most of the product. */
static T cancelling_mad(T a, T b, T c) {
    T product = a * b;
    return product + c + product_error(a, b, product);
}

#endif
