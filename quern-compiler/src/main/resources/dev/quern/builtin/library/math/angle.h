/* Reduces an angle to a count of half or quarter turns and a small remainder. */
#pragma once
#include "exact.h"
#include "fitted/constants.h"
#include "fitted/pi.h"
#include "fitted/turn.h"

/* Below this, the pieces of pi suffice. Unfused, their products must be exact, so they are short. */
#if HAS_FUSED_FMA
#define HUGE_ANGLE PICK(0x1p18f, 0x1p40)
#else
#define HUGE_ANGLE PICK(0x1p11f, 0x1p24)
#endif

/* x - n step pi, for a step that is a power of two (Cody and Waite). */
static T subtract_turns(T x, T n, T step) {
    x = mad(n, -step * PI_1, x);
    x = mad(n, -step * PI_2, x);
    x = mad(n, -step * PI_3, x);
#if !HAS_FUSED_FMA
    x = mad(n, -step * PI_4, x);
#endif
    return x;
}

/* The upper word of high:low shifted left by less than a word. */
static Word shift_in(Word high, Word low, int count) {
    return high << count | low >> 1 >> (T_BITS - 1 - count);
}

/*
 * The fraction of x / (2 pi) in two words, high first (Payne and Hanek). Bits of the constant
 * before the chosen three words give whole turns, and those after are too small to matter.
 */
static WordPair fraction_of_turn(T x) {
    int first_bit = (int)(bits_of(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS + T_BITS;
    constant Word *words = TURNS_PER_RADIAN + (uint)first_bit / T_BITS;
    int shift = first_bit & (T_BITS - 1);
    Word first = shift_in(words[0], words[1], shift);
    Word second = shift_in(words[1], words[2], shift);
    Word third = shift_in(words[2], words[3], shift);
    Word significand = (bits_of(x) & FRACTION_MASK) | (FRACTION_MASK + 1);
    Word carried = mul_hi(significand, third);
    Word low = significand * second + carried;
    return (WordPair)(significand * first + mul_hi(significand, second) + (low < carried), low);
}

/* pi times the fraction high:low. No number is so near a multiple of pi that `high` is zero. */
static T times_pi(Word high, Word low) {
    int zeros = clz(high);
    Word top = shift_in(high, low, zeros);
    T leading = top & ~(Word)0x7ff, trailing = (int)(top & 0x7ff);
    T product = leading * PI;
    T rest = product_error(leading, PI, product) + mad(leading, PI_REST, trailing * PI);
    return (product + rest) * power_of_two(-T_BITS - zeros);
}

/*
 * Divides x plus some quarter turns by a step of 2^-step_bits turns, for x >= HUGE_ANGLE. Gives
 * the remainder, and ROUNDER plus the low bits of the quotient.
 */
__attribute__((noinline)) static RealPair reduce_huge(T x, int quarters, int step_bits) {
    WordPair turn = fraction_of_turn(x);
    turn.x += (Word)quarters << (T_BITS - 2);
    Word high = shift_in(turn.x, turn.y, step_bits);
    Word rounds_up = high >> (T_BITS - 1);
    int steps = (turn.x >> (T_BITS - step_bits)) + rounds_up;
    T magnitude = times_pi(high ^ -rounds_up, turn.y << step_bits ^ -rounds_up);
    T remainder = flip_sign(magnitude * power_of_two(1 - step_bits), high);
    return (RealPair)(x < INFINITY ? remainder : NAN, ROUNDER + steps);
}
