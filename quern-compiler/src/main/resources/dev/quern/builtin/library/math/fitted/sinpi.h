/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* sinpi(x) / x - PI at t = x^2, t in [0, 0.0625]. Error in use: 2^-28.1. */
static T sinpi_tail(T t) {
    T p = -0x1.2da1e2p-1f;
    p = mad(p, t, 0x1.465eecp+1f);
    p = mad(p, t, -0x1.4abbbap+2f);
    p = mad(p, t, -0x1.a32be2p-24f);
    return p;
}
/* (cospi(x) - 1) / x^2 at t = x^2, t in [0, 0.0625]. Error in use: 2^-30.9. */
static T cospi_tail(T t) {
    T p = 0x1.d62278p-3f;
    p = mad(p, t, -0x1.55b68cp+0f);
    p = mad(p, t, 0x1.03c1b6p+2f);
    p = mad(p, t, -0x1.3bd3ccp+2f);
    return p;
}
#else
/* sinpi(x) / x - PI at t = x^2, t in [0, 0.0625]. Error in use: 2^-58.0. */
static T sinpi_tail(T t) {
    T square = t * t;
    T odd = -0x1.e3006a25eaffbp-8;
    odd = mad(odd, square, -0x1.32d2cce2ddc1dp-1);
    odd = mad(odd, square, -0x1.4abbce625be41p+2);
    T even = 0x1.e3f0ea7d2cfb4p-12;
    even = mad(even, square, 0x1.50782fd1f52f8p-4);
    even = mad(even, square, 0x1.466bc67758789p+1);
    return mad(mad(even, t, odd), t, 0x1.02644a6a3b6b5p-53);
}
/* (cospi(x) - 1) / x^2 at t = x^2, t in [0, 0.0625]. Error in use: 2^-61.2. */
static T cospi_tail(T t) {
    T square = t * t;
    T odd = 0x1.f9c877f6c861cp-10;
    odd = mad(odd, square, 0x1.e1f5067b5418dp-3);
    odd = mad(odd, square, 0x1.03c1f081b5a66p+2);
    T even = -0x1.b15c6db5274bep-14;
    even = mad(even, square, -0x1.a6d1e6f919cb7p-6);
    even = mad(even, square, -0x1.55d3c7e3c301ap+0);
    return mad(mad(even, t, odd), t, -0x1.3bd3cc9be45dep+2);
}
#endif
