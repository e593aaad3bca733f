#include "power.h"

T pown(T x, int n) {
    T low;
    T high = log2_in_two_parts(fabs(x), &low);
    T y = n;
    T correction = y * low;
#if T_BITS == 32
    T y_error = (T)(n & ~0xff) - y + (T)(n & 0xff);
    correction = mad(y_error, high, correction);
#endif
    T magnitude = exp2_of_product(y, high, correction, (T)1);
    return n == 0 ? 1 : flip_sign(magnitude, bits_of(x) & (Word)n << (T_BITS - 1));
}
