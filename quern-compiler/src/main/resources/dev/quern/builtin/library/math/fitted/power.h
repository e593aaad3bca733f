/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* 2 log2(e) (atanh(x) - x) / x^3 at t = x^2, t in [0, 0.02944]. Error in use: 2^-30.2. */
static T log2_tail(T t) {
    T p = 0x1.b93e0ep-2f;
    p = mad(p, t, 0x1.274ca2p-1f);
    p = mad(p, t, 0x1.ec70d2p-1f);
    return p;
}
#else
/* 2 log2(e) (atanh(x) - x) / x^3 at t = x^2, t in [0, 0.02944]. Error in use: 2^-66.6. */
static T log2_tail(T t) {
    T square = t * t;
    T odd = 0x1.86f23e12da891p-3;
    odd = mad(odd, square, 0x1.c6a126b777dp-3);
    odd = mad(odd, square, 0x1.484b14357f1dfp-2);
    odd = mad(odd, square, 0x1.2776c50ef9e68p-1);
    T even = 0x1.87907c6d29149p-3;
    even = mad(even, square, 0x1.0c9a5e7dca5a8p-2);
    even = mad(even, square, 0x1.a61762a731032p-2);
    return mad(mad(even, t, odd), t, 0x1.ec709dc3a03fdp-1);
}
#endif
