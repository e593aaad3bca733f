/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (log1p(t) - t) / t^2, t in [-0.2929, 0.4142]. Error in use: 2^-25.0. */
static T log1p_tail(T t) {
    T square = t * t;
    T odd = 0x1.65fc36p-4f;
    odd = mad(odd, square, 0x1.3182cep-3f);
    odd = mad(odd, square, 0x1.98d2b2p-3f);
    odd = mad(odd, square, 0x1.5556f4p-2f);
    T even = -0x1.251696p-3f;
    even = mad(even, square, -0x1.535a0cp-3f);
    even = mad(even, square, -0x1.0004bp-2f);
    return mad(mad(even, t, odd), t, -0x1.fffffap-2f);
}
#else
/* (atanh(x) - x) / x^3 at t = x^2, t in [0, 0.02944]. Error in use: 2^-59.5. */
static T atanh_tail(T t) {
    T square = t * t;
    T odd = 0x1.39a20de55f1dbp-4;
    odd = mad(odd, square, 0x1.c71c521a81b75p-4);
    odd = mad(odd, square, 0x1.999999997ff69p-3);
    T even = 0x1.2f023aea69f7bp-4;
    even = mad(even, square, 0x1.74663b8d2127bp-4);
    even = mad(even, square, 0x1.24924941dad4dp-3);
    return mad(mad(even, t, odd), t, 0x1.5555555555592p-2);
}
#endif
