/* Written by scripts/fit-polynomials: change that, not this. */
/* log2(1 + t) / t, t in [-0.2929, 0.4142]. Error in use: 2^-22.3. */
static T log2_ratio(T t) {
    T square = t * t;
    T odd = -0x1.27f8cap-3f;
    odd = mad(odd, square, -0x1.fe0a2ap-3f);
    odd = mad(odd, square, -0x1.70e142p-2f);
    odd = mad(odd, square, -0x1.715528p-1f);
    T even = 0x1.ddeabap-3f;
    even = mad(even, square, 0x1.2619ep-2f);
    even = mad(even, square, 0x1.ec75dp-2f);
    return mad(mad(even, t, odd), t, 0x1.715476p+0f);
}
