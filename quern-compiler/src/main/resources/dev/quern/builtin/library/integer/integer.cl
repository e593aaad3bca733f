// The integer functions that are more than one operation. Narrow scalars are promoted to int on
// the way, so a result is cast back to T before it is passed on.

#define UNSIGNED(x) AS(UNSIGNED_T, (T)(x))

#if N == 1
#define LANES(scalar) scalar
#else
#define LANES(scalar) CONCAT(scalar, N)
#endif

// WIDE holds any product of two T, where the target has such a type.
#if T_BITS < 32 && T_IS_SIGNED
#define WIDE LANES(int)
#elif T_BITS < 32
#define WIDE LANES(uint)
#elif T_BITS == 32 && HAS_INT64 && T_IS_SIGNED
#define WIDE LANES(long)
#elif T_BITS == 32 && HAS_INT64
#define WIDE LANES(ulong)
#endif

#if !T_IS_SIGNED
T abs(T x) {
    return x;
}
#endif

UNSIGNED_T abs_diff(T x, T y) {
    return UNSIGNED(max(x, y)) - UNSIGNED(min(x, y));
}

// x + y is twice the bits they share plus those where they differ.
T hadd(T x, T y) {
    return (x & y) + ((x ^ y) >> 1);
}

T rhadd(T x, T y) {
    return (x | y) - ((x ^ y) >> 1);
}

T rotate(T x, T count) {
    return __funnel_shift(x, x, count);
}

static T wrapping_sum(T x, T y) {
    return AS(T, (UNSIGNED_T)(UNSIGNED(x) + UNSIGNED(y)));
}

T mad24(T x, T y, T z) {
    return wrapping_sum(mul24(x, y), z);
}

T mad_hi(T x, T y, T z) {
    return wrapping_sum(mul_hi(x, y), z);
}

RESULT upsample(T high, UNSIGNED_T low) {
    return (CONVERT(RESULT, high) << T_BITS) | CONVERT(RESULT, low);
}

#ifdef WIDE

T mul_hi(T x, T y) {
    return CONVERT(T, (CONVERT(WIDE, x) * CONVERT(WIDE, y)) >> T_BITS);
}

T mad_sat(T x, T y, T z) {
    return CONVERT(CONCAT(T, _sat), CONVERT(WIDE, x) * CONVERT(WIDE, y) + CONVERT(WIDE, z));
}

#elif T_IS_SIGNED

// Read as unsigned, a negative factor is too great by 2^T_BITS, which adds the other factor to
// the upper half.
T mul_hi(T x, T y) {
    UNSIGNED_T high = mul_hi(UNSIGNED(x), UNSIGNED(y));
    return AS(T, high - UNSIGNED((x >> (T_BITS - 1)) & y) - UNSIGNED((y >> (T_BITS - 1)) & x));
}

// The double-width sum fits if its upper half only repeats the sign of its lower half.
T mad_sat(T x, T y, T z) {
    UNSIGNED_T low = UNSIGNED(x) * UNSIGNED(y) + UNSIGNED(z);
    T carry = low < UNSIGNED(z) ? (T)1 : (T)0;
    T high = mul_hi(x, y) + (z >> (T_BITS - 1)) + carry;
    T greatest = AS(T, ~(UNSIGNED_T)0 >> 1);
    return high == AS(T, low) >> (T_BITS - 1) ? AS(T, low) : (high >> (T_BITS - 1)) ^ greatest;
}

#else

// Long multiplication on digits of half the width. No partial sum overflows.
T mul_hi(T x, T y) {
    const int digit = T_BITS / 2;
    const T mask = ~(T)0 >> digit;
    T x0 = x & mask, x1 = x >> digit;
    T y0 = y & mask, y1 = y >> digit;
    T first = x1 * y0 + ((x0 * y0) >> digit);
    T second = x0 * y1 + (first & mask);
    return x1 * y1 + (first >> digit) + (second >> digit);
}

T mad_sat(T x, T y, T z) {
    return mul_hi(x, y) == (T)0 ? add_sat(x * y, z) : ~(T)0;
}

#endif
