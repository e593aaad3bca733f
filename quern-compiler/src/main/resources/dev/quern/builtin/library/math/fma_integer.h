/* fma in integers of T's width. A pair of words is one number, with the high word in .x. */
#include "unpack.h"

#define SPARE_BITS (T_BITS - FRACTION_BITS - 1)

static WordPair add_pairs(WordPair a, WordPair b) {
    Word low = a.y + b.y;
    return (WordPair)(a.x + b.x + (low < a.y), low);
}

static WordPair negate_if(bool condition, WordPair a) {
    return condition ? add_pairs(~a, (WordPair)(0, 1)) : a;
}

/* Shifts right by any count. If a set bit is lost, the lowest bit is set, for rounding to see. */
static WordPair shift_right_sticky(WordPair a, int count) {
    count = clamp(count, 0, 2 * T_BITS - 1);
    if (count >= T_BITS) a = (WordPair)(0, a.x | (a.y != 0));
    count &= T_BITS - 1;
    WordPair lost = a << 1 << (T_BITS - 1 - count);
    return (WordPair)(a.x >> count, lost.x | a.y >> count | (lost.y != 0));
}

/* Rounds a * 2^(exponent - 2 T_BITS + 1), for a nonzero a. */
static T round_pair(WordPair a, int exponent) {
    if (a.x == 0) {
        a = (WordPair)(a.y, 0);
        exponent -= T_BITS;
    }
    int zeros = clz(a.x);
    a = (WordPair)(a.x << zeros | a.y >> 1 >> (T_BITS - 1 - zeros), a.y << zeros);
    int field = exponent - zeros + BIAS;
    if (field > 2 * BIAS) return INFINITY;
    a = shift_right_sticky(a, SPARE_BITS + max(1 - field, 0));
    bool up = a.y > SIGN_BIT | (a.y == SIGN_BIT & a.x);
    // The leading bit, and any carry from rounding, add to the exponent's field.
    return from_bits(((Word)max(field - 1, 0) << FRACTION_BITS) + a.x + up);
}

/* For finite, nonzero operands. Both terms are placed two bits below the top of a pair. */
__attribute__((noinline)) static T fused_in_integers(T a, T b, T c) {
    int a_exponent, b_exponent, c_exponent;
    Word a_bits = unpack(a, &a_exponent) << SPARE_BITS;
    Word b_bits = unpack(b, &b_exponent) << (SPARE_BITS - 2);
    WordPair product = (WordPair)(mul_hi(a_bits, b_bits), a_bits * b_bits);
    WordPair addend = (WordPair)(unpack(c, &c_exponent) << (SPARE_BITS - 2), 0);
    int product_exponent = a_exponent + b_exponent + 1;
    int exponent = max(product_exponent, c_exponent);
    product = shift_right_sticky(product, exponent - product_exponent);
    addend = shift_right_sticky(addend, exponent - c_exponent);
    WordPair sum = add_pairs(negate_if((a < 0) != (b < 0), product), negate_if(c < 0, addend));
    if ((sum.x | sum.y) == 0) return 0;
    return flip_sign(round_pair(negate_if(sum.x >= SIGN_BIT, sum), exponent + 2), sum.x);
}

T fma(T a, T b, T c) {
    if (a == 0 | b == 0 | !isfinite(a) | !isfinite(b)) return a * b + c;
    // The product may overflow or underflow here, though it is neither infinite nor zero.
    if (!isfinite(c)) return c + c;
    if (c == 0) return a * b;
    return fused_in_integers(a, b, c);
}
