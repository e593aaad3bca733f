/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (atan(x) - x) / x^3 at t = x^2, t in [0, 1]. Error in use: 2^-25.8. */
static T atan_tail(T t) {
    T square = t * t;
    T odd = 0x1.7ec274p-9f;
    odd = mad(odd, square, 0x1.61f768p-5f);
    odd = mad(odd, square, 0x1.b4dfdcp-4f);
    odd = mad(odd, square, 0x1.9978eep-3f);
    T even = -0x1.0c243p-6f;
    even = mad(even, square, -0x1.3553f6p-4f);
    even = mad(even, square, -0x1.230abp-3f);
    return mad(mad(even, t, odd), t, -0x1.5554dcp-2f);
}
#else
/* (atan(x) - x) / x^3 at t = x^2, t in [0, 1]. Error in use: 2^-55.0. */
static T atan_tail(T t) {
    T square = t * t;
    T odd = 0x1.d3a7f0609fcecp-13;
    odd = mad(odd, square, 0x1.f95e0dc26a31bp-9);
    odd = mad(odd, square, 0x1.16278a466d6c9p-6);
    odd = mad(odd, square, 0x1.1713feab1c04ap-5);
    odd = mad(odd, square, 0x1.7ee3720ec7a2fp-5);
    odd = mad(odd, square, 0x1.e1780a5b73547p-5);
    odd = mad(odd, square, 0x1.3b12b2b609e15p-4);
    odd = mad(odd, square, 0x1.c71c709db5b0dp-4);
    odd = mad(odd, square, 0x1.9999999984035p-3);
    T even = -0x1.53d60e4cdb9e8p-16;
    even = mad(even, square, -0x1.311f846f8da2dp-10);
    even = mad(even, square, -0x1.2cf082bea6f9bp-7);
    even = mad(even, square, -0x1.a721df74a0507p-6);
    even = mad(even, square, -0x1.4f440473782aep-5);
    even = mad(even, square, -0x1.ad328b2879f6dp-5);
    even = mad(even, square, -0x1.11089bb178b2fp-4);
    even = mad(even, square, -0x1.745d022b950c9p-4);
    even = mad(even, square, -0x1.2492491f9fd65p-3);
    return mad(mad(even, t, odd), t, -0x1.555555555544bp-2);
}
#endif
