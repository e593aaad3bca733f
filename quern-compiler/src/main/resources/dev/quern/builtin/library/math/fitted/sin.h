/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (sin(x) - x) / x^3 at t = x^2, t in [0, 2.567]. Error in use: 2^-27.0. */
static T sin_tail(T t) {
    T p = 0x1.5ce66p-19f;
    p = mad(p, t, -0x1.9f6138p-13f);
    p = mad(p, t, 0x1.110e86p-7f);
    p = mad(p, t, -0x1.55554ap-3f);
    return p;
}
#else
/* (sin(x) - x) / x^3 at t = x^2, t in [0, 2.472]. Error in use: 2^-61.6. */
static T sin_tail(T t) {
    T square = t * t;
    T odd = 0x1.8832e0cffab76p-49;
    odd = mad(odd, square, 0x1.6123cd0d9e2e4p-33);
    odd = mad(odd, square, 0x1.71de3a52a0cedp-19);
    odd = mad(odd, square, 0x1.11111111110c8p-7);
    T even = -0x1.ae43865ca50cp-41;
    even = mad(even, square, -0x1.ae6454d4885c3p-26);
    even = mad(even, square, -0x1.a01a01a014d71p-13);
    return mad(mad(even, t, odd), t, -0x1.5555555555555p-3);
}
#endif
