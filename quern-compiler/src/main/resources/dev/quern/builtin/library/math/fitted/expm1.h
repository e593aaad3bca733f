/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (expm1(t) - t) / t^2, t in [-0.3467, 0.3467]. Error in use: 2^-26.1. */
static T expm1_tail(T t) {
    T p = 0x1.6d569p-10f;
    p = mad(p, t, 0x1.1227a6p-7f);
    p = mad(p, t, 0x1.5554ep-5f);
    p = mad(p, t, 0x1.5554bp-3f);
    p = mad(p, t, 0x1p-1f);
    return p;
}
#else
/* (expm1(t) - t) / t^2, t in [-0.3467, 0.3467]. Error in use: 2^-55.6. */
static T expm1_tail(T t) {
    T square = t * t;
    T odd = 0x1.af754b131336dp-26;
    odd = mad(odd, square, 0x1.71ddeae728ef1p-19);
    odd = mad(odd, square, 0x1.a01a01b571b57p-13);
    odd = mad(odd, square, 0x1.111111110e808p-7);
    odd = mad(odd, square, 0x1.555555555555cp-3);
    T even = 0x1.28a2be8cd3892p-22;
    even = mad(even, square, 0x1.a019a6755ab6ap-16);
    even = mad(even, square, 0x1.6c16c17f3bccep-10);
    even = mad(even, square, 0x1.55555555520e9p-5);
    return mad(mad(even, t, odd), t, 0x1.0000000000005p-1);
}
#endif
