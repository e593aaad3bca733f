/* These look only at the encoding, so they are exact where arithmetic flushes subnormal numbers. */
#include "real.h"

#define is_ordinary(x) (magnitude_bits(x) - 1 < bits_of((T)INFINITY) - 1)

T frexp(T x, private int *exponent) {
    Word bits = magnitude_bits(x);
    bool subnormal = bits <= FRACTION_MASK;
    bits = subnormal ? bits_of(from_bits(bits | bits_of((T)1)) - 1) : bits;
    int field = bits >> FRACTION_BITS;
    *exponent = is_ordinary(x) ? field - (subnormal ? 2 * (BIAS - 1) : BIAS - 1) : 0;
    T fraction = from_bits((bits_of(x) & SIGN_BIT) | (bits & FRACTION_MASK) | bits_of((T)0.5f));
    return is_ordinary(x) ? fraction : x;
}

int ilogb(T x) {
    int exponent;
    frexp(x, &exponent);
    int special = magnitude_bits(x) == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
    return is_ordinary(x) ? exponent - 1 : special;
}

T logb(T x) {
    int exponent;
    frexp(x, &exponent);
    return is_ordinary(x) ? exponent - 1 : magnitude_bits(x) == 0 ? -INFINITY : fabs(x);
}
