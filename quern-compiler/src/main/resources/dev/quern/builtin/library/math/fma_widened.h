/*
 * fma in the next wider type, where the product is exact. The sum is rounded to odd, so that the
 * rounding to T is the only one that shows (Boldo and Melquiond).
 */
#if T_BITS == 16
typedef float Wide;
#define wide_bits(x) as_int(x)
#define from_wide_bits(x) as_float(x)
#else
typedef double Wide;
#define wide_bits(x) as_long(x)
#define from_wide_bits(x) as_double(x)
#endif

T fma(T a, T b, T c) {
    Wide product = (Wide)a * (Wide)b;
    Wide sum = product + (Wide)c;
    Wide c_part = sum - product;
    Wide error = (product - (sum - c_part)) + ((Wide)c - c_part);
    bool rounded_away_from_zero = (error < 0) != (sum < 0);
    Wide odd = from_wide_bits((wide_bits(sum) - rounded_away_from_zero) | 1);
    return (T)(fabs(error) > 0 ? odd : sum);
}
