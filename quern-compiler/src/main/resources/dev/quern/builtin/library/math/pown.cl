#include "power.h"

static T any_power(T x, int n) {
    T low;
    T high = log2_in_two_parts(fabs(x), &low);
    T y = n;
    T correction = y * low;
#if T_BITS == 32
    T y_error = (T)(n & ~0xff) - y + (T)(n & 0xff);
    correction = mad(y_error, high, correction);
#endif
    T magnitude = exp2_of_product(y, high, correction, (T)1);
    return flip_sign(magnitude, bits_of(x) & (Word)n << (T_BITS - 1));
}

/*
 * Most exponents are small constants, for which all but a few products fold away. The error of
 * x^n is below n ulps. A product that has left the normal range cannot give its reciprocal.
 */
T pown(T x, int n) {
    uint count = abs(n);
    T square = x * x, fourth = square * square;
    T product = count & 1 ? x : 1;
    product = count & 2 ? product * square : product;
    product = count & 4 ? product * fourth : product;
    product = count & 8 ? fourth * fourth : product;
    if (count > 8 | (n < 0 & !is_positive_normal(fabs(product)))) return any_power(x, n);
    return n < 0 ? 1 / product : product;
}
