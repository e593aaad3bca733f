/* Functions on the encoding itself, in all three precisions. */
#if T_BITS == 16
typedef ushort Word;
#define bits_of(x) as_ushort(x)
#define from_bits(x) as_half((ushort)(x))
#define SIGN_BIT 0x8000
#define LEAST_NORMAL_BITS 0x400
#else
#include "real.h"
#define LEAST_NORMAL_BITS (FRACTION_MASK + 1)
#endif

/* Comparing the numbers themselves would go wrong where subnormal ones are flushed. */
T nextafter(T x, T y) {
    Word from = bits_of(x), to = bits_of(y);
    bool inward = to < from | (from ^ to) >= SIGN_BIT;
    Word next = (from & ~SIGN_BIT) == 0 ? (to & SIGN_BIT) | 1 : inward ? from - 1 : from + 1;
    bool equal = from == to | ((from | to) & ~SIGN_BIT) == 0;
    return isnan(x) | isnan(y) ? x + y : from_bits(equal ? to : next);
}

T nan(Word code) {
    return from_bits(bits_of((T)NAN) | (code & (LEAST_NORMAL_BITS - 1)));
}
