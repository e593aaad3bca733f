#include "exact.h"
#include "unpack.h"

/* How many bits of quotient one integer division can give. */
#define STEP_BITS (T_BITS - FRACTION_BITS - 1)

/* As `reduce`, for any numbers, with the low bits of the quotient. Integers are never flushed. */
__attribute__((noinline)) static RealPair long_division(T x, T y, bool nearest) {
    Word a = magnitude_bits(x), b = magnitude_bits(y), infinity = bits_of((T)INFINITY);
    if (a >= infinity | b - 1 >= infinity) return (RealPair)(NAN, 0);
    int exponent, b_exponent;
    Word rest = unpack(x, &exponent), divisor = unpack(y, &b_exponent);
    if (a == 0 | b == infinity | exponent < b_exponent - 1) return (RealPair)(from_bits(a), 0);
    if (exponent < b_exponent) {
        divisor <<= 1;
        b_exponent--;
    }
    Word quotient = 0;
    do {
        int step = min(exponent - b_exponent, STEP_BITS);
        Word digit = (rest << step) / divisor;
        rest = (rest << step) - digit * divisor;
        quotient = (quotient << step) + digit;
        exponent -= step;
    } while (exponent > b_exponent);
    bool up = nearest & 2 * rest + (quotient & 1) > divisor;
    T signed_rest = up ? -(T)(divisor - rest) : (T)rest;
    return (RealPair)(ldexp(signed_rest, b_exponent - FRACTION_BITS), (int)(quotient + up & 0x7f));
}

/* a - n b, which is exact for a whole n below SHORT_QUOTIENT and within 1 of a / b. */
#if HAS_FUSED_FMA
#define SHORT_QUOTIENT PICK(0x1p23f, 0x1p30)
#define subtract_multiple(a, n, b) __fma(-(n), b, a)
#else
#define SHORT_QUOTIENT PICK(0x1p10f, 0x1p24)
#define subtract_multiple(a, n, b) ((a) - (n) * leading_half(b) - (n) * ((b) - leading_half(b)))
#endif

/* From here up, a divisor's multiples have no subnormal differences. */
#define LEAST_DIVISOR_BITS bits_of(PICK(0x1p-100f, 0x1p-960))

/*
 * |x| - n |y|, where n is their quotient, rounded down or to the nearest. At least the low seven
 * bits of *quotient are those of n.
 */
static T reduce(T x, T y, bool nearest, private int *quotient) {
    T a = fabs(x), b = fabs(y);
    T n = trunc(__divide(a, b));
    T rest = subtract_multiple(a, n, b);
    // The division may have rounded up to a whole number.
    n = rest < 0 ? n - 1 : n;
    rest = rest < 0 ? rest + b : rest;
    T above = b - rest;
    bool up = nearest & (above < rest | (above == rest & (int)n));
    *quotient = (int)n + up;
    rest = up ? -above : rest;
    bool is_moderate = bits_of(b) - LEAST_DIVISOR_BITS < bits_of((T)INFINITY) - LEAST_DIVISOR_BITS;
    if (!(n < SHORT_QUOTIENT - 1 & is_moderate)) {
        RealPair divided = long_division(x, y, nearest);
        rest = divided.x;
        *quotient = (int)divided.y;
    }
    return rest;
}

T fmod(T x, T y) {
    int quotient;
    return copysign(reduce(x, y, false, &quotient), x);
}

T remquo(T x, T y, private int *quo) {
    int quotient;
    T rest = reduce(x, y, true, &quotient);
    quotient &= 0x7f;
    *quo = (bits_of(x) ^ bits_of(y)) & SIGN_BIT ? -quotient : quotient;
    return flip_sign(rest, bits_of(x));
}

T remainder(T x, T y) {
    int quotient;
    return remquo(x, y, &quotient);
}
