/*
 * Correctly rounded division and square root, for a target that has only float estimates of 1/x and
 * 1/sqrt(x). The work is done on significands, where nothing is subnormal. The result is found in
 * two short pieces, whose products are exact, fused or not, and so is the remainder that decides
 * the last bit. No 64-bit integer is needed: the head of a double is its upper word.
 */
#if T_BITS == 32
#define head_of(x) as_uint(x)
#define tail_of(x) 0u
#define joined(head, tail) as_float(head)
#define HEAD_FRACTION_BITS 23
#define BIAS 127
#define PLACE 0x1p-23f
#define SPLITTER 0x1p12f
#else
#define head_of(x) as_uint2(x).hi
#define tail_of(x) as_uint2(x).lo
#define joined(head, tail) as_double((uint2)(tail, head))
#define HEAD_FRACTION_BITS 20
#define BIAS 1023
#define PLACE 0x1p-52
#define SPLITTER 0x1p27
#endif

#define SIGN 0x80000000u
#define EXPONENT(n) ((uint)(n) << HEAD_FRACTION_BITS)
#define INFINITE_HEAD EXPONENT(2 * BIAS + 1)
#define NAN_HEAD (INFINITE_HEAD | INFINITE_HEAD >> 1)

#define field_of(x) (int)((head_of(x) & ~SIGN) >> HEAD_FRACTION_BITS)
#define with_exponent_of_one(x) joined(head_of(x) & (EXPONENT(1) - 1) | EXPONENT(BIAS), tail_of(x))

/* Compares with 0 and INFINITE_HEAD as |x| does with 0 and infinity. */
#define size_of(x) (head_of(x) & ~SIGN | min(tail_of(x), 1u))

/* A positive number up to 2, rounded to just under half of T's bits. */
#define leading_piece(x) ((x) + SPLITTER - SPLITTER)

/* The m in [1, 2) with |x| = m 2^exponent, for a finite x that is not zero. */
static T significand(T x, private int *exponent) {
    T m = with_exponent_of_one(x);
    *exponent = field_of(x) - BIAS;
    if (field_of(x) == 0) {
        T fraction = m - 1;
        *exponent += field_of(fraction) - BIAS + 1;
        m = with_exponent_of_one(fraction);
    }
    return m;
}

/*
 * The subnormal number nearest q 2^exponent. The true value is beyond q on the side of `excess`,
 * which breaks a tie. Adding a power of two rounds q, and leaves the encoding in the fraction.
 */
static T denormalize(T q, T excess, int exponent) {
    uint offset = EXPONENT(BIAS + min(1 - BIAS - exponent, T_BITS));
    T power = joined(offset, 0u);
    T sum = q + power;
    T lost = q - (sum - power);
    sum = fabs(lost) == power * (PLACE / 2) & lost * excess > 0 ? sum + 2 * lost : sum;
    return joined(head_of(sum) - offset, tail_of(sum));
}

T __rounded_divide(T x, T y) {
    int x_exponent, y_exponent;
    T a = significand(x, &x_exponent), b = significand(y, &y_exponent);
    int exponent = x_exponent - y_exponent - (a < b);
    a = a < b ? a + a : a;
    T inverse = native_recip((float)b);
#if T_BITS == 64
    inverse = mad(mad(-b, inverse, 1.0), inverse, inverse);
#endif
    T b_high = leading_piece(b), b_low = b - b_high;
    T high = leading_piece(a * inverse);
    T rest = mad(-high, b_low, mad(-high, b_high, a));
    T q = mad(rest, inverse, high);
    T low = q - high;
    rest = mad(-low, b_low, mad(-low, b_high, rest));
    T step = fabs(rest) > b * (PLACE / 2) ? (rest > 0 ? PLACE : -PLACE) : 0;
    q += step;

    uint head = head_of(q) + EXPONENT(exponent), tail = tail_of(q);
    uint top = size_of(x), bottom = size_of(y);
    bool special = top - 1 >= INFINITE_HEAD - 1 | bottom - 1 >= INFINITE_HEAD - 1;
    if (special | exponent > BIAS) {
        bool invalid = top == bottom | max(top, bottom) > INFINITE_HEAD;
        head = special & invalid ? NAN_HEAD : top > bottom ? INFINITE_HEAD : 0;
        tail = 0;
    } else if (exponent <= -BIAS) {
        T tiny = denormalize(q, mad(-step, b, rest), exponent);
        head = head_of(tiny);
        tail = tail_of(tiny);
    }
    return joined(head | (head_of(x) ^ head_of(y)) & SIGN, tail);
}

T __rounded_sqrt(T x) {
    int exponent;
    T a = significand(x, &exponent);
    a = exponent & 1 ? a + a : a;
    T inverse = native_rsqrt((float)a);
#if T_BITS == 64
    inverse = mad(mad(-a * inverse, inverse, 1.0), 0.5 * inverse, inverse);
#endif
    T guess = a * inverse;
    T high = leading_piece(guess);
    T rest = mad(-high, high, a);
    // With sqrt(a) = high + d, rest + d^2 is 2 d sqrt(a).
    T q = mad(mad(guess - high, guess - high, rest), 0.5f * inverse, high);
    T low = q - high;
    rest = mad(-low, low, mad(-2 * high, low, rest));
    q += rest > q * PLACE ? PLACE : rest <= -q * PLACE ? -PLACE : 0;

    uint size = size_of(x);
    bool invalid = size > INFINITE_HEAD | (head_of(x) >= SIGN & size != 0);
    bool special = invalid | size == 0 | size == INFINITE_HEAD;
    uint head = invalid ? NAN_HEAD : special ? head_of(x) : head_of(q) + EXPONENT(exponent >> 1);
    return joined(head, special ? 0 : tail_of(q));
}
