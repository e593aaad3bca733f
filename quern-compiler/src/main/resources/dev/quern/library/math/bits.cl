/* Functions on the encoding itself, in all three precisions. */
#if T_BITS == 16
typedef ushort Word;
#define bits_of(x) as_ushort(x)
#define from_bits(x) as_half((ushort)(x))
#define LEAST_NORMAL_BITS 0x400
#else
#include "real.h"
#define LEAST_NORMAL_BITS (FRACTION_MASK + 1)
#endif

T nextafter(T x, T y) {
    Word step = (x < y) == (x > 0) ? 1 : -1;
    T least = from_bits((Word)(HAS_SUBNORMALS ? 1 : LEAST_NORMAL_BITS));
    T next = x == 0 ? copysign(least, y) : from_bits(bits_of(x) + step);
    return isnan(x) | isnan(y) ? x + y : x == y ? y : next;
}

T nan(Word code) {
    return from_bits(bits_of((T)NAN) | (code & (LEAST_NORMAL_BITS - 1)));
}
