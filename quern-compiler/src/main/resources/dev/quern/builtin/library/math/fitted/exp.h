/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* exp(t), t in [-0.3467, 0.3467]. Error in use: 2^-23.4. */
static T exp_near_zero(T t) {
    T p = 0x1.0fa26ep-7f;
    p = mad(p, t, 0x1.573ad2p-5f);
    p = mad(p, t, 0x1.555a7cp-3f);
    p = mad(p, t, 0x1.fffdc4p-2f);
    p = mad(p, t, 0x1.fffff6p-1f);
    p = mad(p, t, 0x1p+0f);
    return p;
}
#else
/* exp(t), t in [-0.3467, 0.3467]. Error in use: 2^-57.8. */
static T exp_near_zero(T t) {
    T square = t * t;
    T odd = 0x1.adf2afaad570ap-26;
    odd = mad(odd, square, 0x1.71dedb1815a69p-19);
    odd = mad(odd, square, 0x1.a01a014c68659p-13);
    odd = mad(odd, square, 0x1.11111111213ddp-7);
    odd = mad(odd, square, 0x1.5555555555515p-3);
    odd = mad(odd, square, 0x1p+0);
    T even = 0x1.28af5bab0d549p-22;
    even = mad(even, square, 0x1.a01997ae82413p-16);
    even = mad(even, square, 0x1.6c16c18533231p-10);
    even = mad(even, square, 0x1.555555555028bp-5);
    even = mad(even, square, 0x1.000000000000bp-1);
    return mad(mad(even, t, odd), t, 0x1p+0);
}
#endif
