#include "exact.h"
#include "unpack.h"

/* How many bits of quotient one integer division can give. */
#define STEP_BITS (T_BITS - FRACTION_BITS - 1)

/* a mod b and the low bits of the quotient, for any magnitudes, by long division. */
__attribute__((noinline)) static RealPair long_division(T a, T b) {
    if (!(a < INFINITY & b > 0)) return (RealPair)(NAN, 0);
    if (a < b) return (RealPair)(a, 0);
    int exponent, b_exponent;
    Word rest = unpack(a, &exponent), divisor = unpack(b, &b_exponent);
    Word quotient = 0;
    do {
        int step = min(exponent - b_exponent, STEP_BITS);
        Word digit = (rest << step) / divisor;
        rest = (rest << step) - digit * divisor;
        quotient = (quotient << step) + digit;
        exponent -= step;
    } while (exponent > b_exponent);
    return (RealPair)(ldexp((T)rest, b_exponent - FRACTION_BITS), (int)(quotient & 0x7f));
}

/* a - n b, which is exact for a whole n below SHORT_QUOTIENT and within 1 of a / b. */
#if HAS_FUSED_FMA
#define SHORT_QUOTIENT PICK(0x1p23f, 0x1p30)
#define subtract_multiple(a, n, b) __fma(-(n), b, a)
#else
#define SHORT_QUOTIENT PICK(0x1p10f, 0x1p24)
#define subtract_multiple(a, n, b) ((a) - (n) * leading_half(b) - (n) * ((b) - leading_half(b)))
#endif

/* a mod b for magnitudes. At least the low seven bits of *quotient are right. */
static T modulus(T a, T b, private int *quotient) {
    T n = trunc(a / b);
    T rest = subtract_multiple(a, n, b);
    // The division may have rounded up to a whole number.
    n = rest < 0 ? n - 1 : n;
    rest = rest < 0 ? rest + b : rest;
    bool may_flush = !HAS_SUBNORMALS && b < PICK(0x1p-100f, 0x1p-960);
    if (!(n < SHORT_QUOTIENT - 1 & b < INFINITY) | may_flush) {
        RealPair divided = long_division(a, b);
        rest = divided.x;
        n = divided.y;
    }
    *quotient = (int)n;
    return rest;
}

T fmod(T x, T y) {
    int quotient;
    return copysign(modulus(fabs(x), fabs(y), &quotient), x);
}

T remquo(T x, T y, private int *quo) {
    int quotient;
    T below = modulus(fabs(x), fabs(y), &quotient);
    T above = fabs(y) - below;
    bool up = above < below | (above == below & quotient);
    quotient = (quotient + up) & 0x7f;
    *quo = (bits_of(x) ^ bits_of(y)) & SIGN_BIT ? -quotient : quotient;
    return flip_sign(up ? -above : below, bits_of(x));
}

T remainder(T x, T y) {
    int quotient;
    return remquo(x, y, &quotient);
}
