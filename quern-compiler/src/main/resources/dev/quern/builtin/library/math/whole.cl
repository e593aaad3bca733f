/* Whole and fractional parts. */
#if T_BITS == 16
#define BELOW_ONE (T)0x1.ffcp-1f
#elif T_BITS == 32
#define BELOW_ONE 0x1.fffffep-1f
#else
#define BELOW_ONE 0x1.fffffffffffffp-1
#endif

/* One half itself would carry the number just below one half up to 1. */
T round(T x) {
    return trunc(x + copysign(BELOW_ONE / 2, x));
}

T fract(T x, private T *whole) {
    *whole = floor(x);
    T fraction = x - floor(x);
    fraction = fraction > BELOW_ONE ? BELOW_ONE : fraction;
    // The parts are equal for a zero, and for a subnormal number that was taken for one.
    return fraction == floor(x) | isinf(x) ? copysign((T)0, x) : fraction;
}

T modf(T x, private T *whole) {
    *whole = trunc(x);
    return copysign(isinf(x) ? (T)0 : x - trunc(x), x);
}
