/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (asin(x) - x) / x^3 at t = x^2, t in [0, 0.25]. Error in use: 2^-27.6. */
static T asin_tail(T t) {
    T p = 0x1.5959aap-5f;
    p = mad(p, t, 0x1.8c415ap-6f);
    p = mad(p, t, 0x1.747b72p-5f);
    p = mad(p, t, 0x1.330206p-4f);
    p = mad(p, t, 0x1.5555c8p-3f);
    return p;
}
#else
/* (asin(x) - x) / x^3 at t = x^2, t in [0, 0.25]. Error in use: 2^-55.9. */
static T asin_tail(T t) {
    T square = t * t;
    T odd = 0x1.056ca214a400cp-5;
    odd = mad(odd, square, 0x1.3ff32e2f8a565p-6);
    odd = mad(odd, square, 0x1.8ec2bd2401a5dp-7);
    odd = mad(odd, square, 0x1.1c6be12f018d6p-6);
    odd = mad(odd, square, 0x1.f1c72c38b25p-6);
    odd = mad(odd, square, 0x1.333333336e803p-4);
    T even = -0x1.09d0d65bd7b19p-6;
    even = mad(even, square, 0x1.abd1866e7b25dp-8);
    even = mad(even, square, 0x1.c6fdcb2dabb2p-7);
    even = mad(even, square, 0x1.6e89f4479c022p-6);
    even = mad(even, square, 0x1.6db6db427b0c4p-5);
    return mad(mad(even, t, odd), t, 0x1.555555555539p-3);
}
#endif
