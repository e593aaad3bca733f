/*
 * The layout of T, so that one body serves float and double. A Word is an unsigned integer of T's
 * width. Literals in such a body are floats that are exact in both types, or come from PICK.
 */
#pragma once

#if T_BITS == 32
typedef uint Word;
typedef float2 RealPair;
typedef uint2 WordPair;
#define bits_of(x) as_uint(x)
#define from_bits(x) as_float(x)
#define PICK(for_float, for_double) for_float
#define FRACTION_BITS 23
#define BIAS 127
#else
typedef ulong Word;
typedef double2 RealPair;
typedef ulong2 WordPair;
#define bits_of(x) as_ulong(x)
#define from_bits(x) as_double(x)
#define PICK(for_float, for_double) for_double
#define FRACTION_BITS 52
#define BIAS 1023
#endif

#define SIGN_BIT PICK(0x80000000u, 0x8000000000000000ul)
#define FRACTION_MASK PICK(0x007fffffu, 0x000ffffffffffffful)
#define LEAST_NORMAL PICK(0x1p-126f, 0x1p-1022)

#define magnitude_bits(x) (bits_of(x) & ~SIGN_BIT)

/* 2^n, for an exponent of a normal number. */
#define power_of_two(n) from_bits((Word)((n) + BIAS) << FRACTION_BITS)

/* x, negated if the top bit of `bits` is set. */
#define flip_sign(x, bits) from_bits(bits_of(x) ^ ((bits) & SIGN_BIT))

/* Adding this rounds a number to an integer, which is then also in the low bits of the sum. */
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

/* 2^n, given rounded = n + BIASED_ROUNDER. */
#define BIASED_ROUNDER (ROUNDER + BIAS)
#define rounded_power(rounded) from_bits(bits_of(rounded) << FRACTION_BITS)

/* Unlike fmin and fmax, these keep a NaN, and are one instruction on common machines. */
static T at_most(T x, T limit) {
    return x > limit ? limit : x;
}

static T at_least(T x, T limit) {
    return x < limit ? limit : x;
}
