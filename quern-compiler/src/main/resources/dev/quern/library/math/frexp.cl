#include "real.h"

#define is_ordinary(x) ((x) != 0 & fabs(x) < INFINITY)

T frexp(T x, private int *exponent) {
    bool subnormal = fabs(x) < LEAST_NORMAL;
    Word bits = bits_of(subnormal ? x * 0x1p64f : x);
    int field = (bits & ~SIGN_BIT) >> FRACTION_BITS;
    *exponent = is_ordinary(x) ? field - (subnormal ? BIAS + 63 : BIAS - 1) : 0;
    T fraction = from_bits((bits & (SIGN_BIT | FRACTION_MASK)) | bits_of((T)0.5f));
    return is_ordinary(x) ? fraction : x;
}

int ilogb(T x) {
    int exponent;
    frexp(x, &exponent);
    return is_ordinary(x) ? exponent - 1 : x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
}

T logb(T x) {
    int exponent;
    frexp(x, &exponent);
    return is_ordinary(x) ? exponent - 1 : x == 0 ? -INFINITY : fabs(x);
}
