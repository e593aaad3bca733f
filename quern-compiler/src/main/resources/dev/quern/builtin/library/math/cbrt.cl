#include "real.h"

/* Multiplies the error of y, an estimate of x^(-1/3), by about its cube. */
static T refine(T y, T x) {
    T e = mad(-(x * y * y), y, (T)1);
    return mad(y * e, mad(mad(e, (T)14 / 81, (T)2 / 9), e, (T)1 / 3), y);
}

T cbrt(T x) {
    // Move away from both ends of the range, where the residual would overflow or vanish.
    bool small = fabs(x) < 1;
    T a = fabs(x) * (small ? 0x1p96f : 0x1p-3f);
    // A number's bits are nearly its logarithm: a third of them gives an estimate within 4%.
    int third = (int)((int)(bits_of(a) >> (T_BITS - 32)) * (1.0f / 3));
    T y = refine(from_bits((Word)(PICK(0x54a23000, 0x553ef000) - third) << (T_BITS - 32)), a);
#if T_BITS == 64
    y = refine(y, a);
#endif
    T root = a * y * y;
    root = mad(mad(-(root * root), root, a), y * y * ((T)1 / 3), root);
    root = a == 0 | a == INFINITY ? a : root;
    return copysign(root * (small ? 0x1p-32f : 2.0f), x);
}
