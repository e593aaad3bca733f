/* The float functions under relaxed math that have no native_ form to go to. */
#include "logarithm.h"

T __relaxed_sincos(T x, private T *cosine) {
    *cosine = native_cos(x);
    return native_sin(x);
}

/* The specification leaves 0^0 undefined, but series and polynomials lean on its being 1. */
T __relaxed_pow(T x, T y) {
    T magnitude = native_powr(fabs(x), y);
    if (is_positive_normal(x)) return magnitude;
    bool odd = fabs(mad(rint(0.5f * y), -2.0f, y)) == 1;
    return y == 0 ? 1 : odd ? copysign(magnitude, x) : magnitude;
}

T __relaxed_pown(T x, int n) {
    T magnitude = native_powr(fabs(x), (T)n);
    return n == 0 ? 1 : flip_sign(magnitude, bits_of(x) & (Word)n << 31);
}

T __relaxed_rootn(T x, int n) {
    return flip_sign(native_powr(fabs(x), 1 / (T)n), bits_of(x) & (Word)n << 31);
}
