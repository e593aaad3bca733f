/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* gamma(x) e^x / x^(x - 1/2) at t = 1/x, t in [0.01562, 1]. Error in use: 2^-29.1. */
static T stirling_factor(T t) {
    T p = 0x1.e787b4p-4f;
    p = mad(p, t, 0x1.2d5f6ep+0f);
    p = mad(p, t, 0x1.1dc07p+1f);
    p = mad(p, t, 0x1.40d932p+1f);
    T q = 0x1.cd8dap-7f;
    q = mad(q, t, 0x1.987b4ap-2f);
    q = mad(q, t, 0x1.9d53b8p-1f);
    q = mad(q, t, 0x1p+0f);
    return __divide(p, q);
}
/* 1 / gamma(2 + t), t in [-1, 1]. Error in use: 2^-24.6. */
static T inverse_gamma(T t) {
    T square = t * t;
    T odd = 0x1.1931a2p-13f;
    odd = mad(odd, square, -0x1.9d416ep-11f);
    odd = mad(odd, square, -0x1.214152p-6f);
    odd = mad(odd, square, 0x1.875bf2p-3f);
    odd = mad(odd, square, -0x1.b0ee6ap-2f);
    T even = -0x1.a1d68ep-12f;
    even = mad(even, square, 0x1.07e67p-7f);
    even = mad(even, square, -0x1.926ep-6f);
    even = mad(even, square, -0x1.dd5fb8p-3f);
    return mad(mad(even, t, odd), t, 0x1p+0f);
}
#else
/* gamma(x) e^x / x^(x - 1/2) at t = 1/x, t in [0.003906, 1]. Error in use: 2^-55.6. */
static T stirling_factor(T t) {
    T p = 0x1.12afcedf2a019p-4;
    p = mad(p, t, 0x1.eff7d2125caebp+0);
    p = mad(p, t, 0x1.c69c67ef12958p+3);
    p = mad(p, t, 0x1.555a226a0278cp+5);
    p = mad(p, t, 0x1.150e7898597cfp+6);
    p = mad(p, t, 0x1.07a1ee976134bp+6);
    p = mad(p, t, 0x1.386512120325dp+5);
    p = mad(p, t, 0x1.ab1cb97fb9ebfp+3);
    p = mad(p, t, 0x1.40d931ff62706p+1);
    T q = 0x1.4112e7049275cp-8;
    q = mad(q, t, 0x1.aa828fbb53037p-2);
    q = mad(q, t, 0x1.1a1a060cfbae8p+2);
    q = mad(q, t, 0x1.db3a0af452555p+3);
    q = mad(q, t, 0x1.982682ba86e3p+4);
    q = mad(q, t, 0x1.90439f64dd9bdp+4);
    q = mad(q, t, 0x1.e46bf2a84073ap+3);
    q = mad(q, t, 0x1.4f73f15488f8dp+2);
    q = mad(q, t, 0x1p+0);
    return __divide(p, q);
}
/* 1 / gamma(2 + t), t in [-1, 1]. Error in use: 2^-55.4. */
static T inverse_gamma(T t) {
    T square = t * t;
    T odd = 0x1.3d046b92334b5p-34;
    odd = mad(odd, square, 0x1.b20e653757d66p-28);
    odd = mad(odd, square, -0x1.b95947efbdffep-23);
    odd = mad(odd, square, -0x1.5b7c30c7075p-19);
    odd = mad(odd, square, 0x1.315653d48b0d7p-13);
    odd = mad(odd, square, -0x1.a5b3508f89c28p-11);
    odd = mad(odd, square, -0x1.211985118c69cp-6);
    odd = mad(odd, square, 0x1.875ac57822793p-3);
    odd = mad(odd, square, -0x1.b0ee6072093d3p-2);
    T even = 0x1.e788ebe6d661p-37;
    even = mad(even, square, -0x1.5eb55af9ac72dp-30);
    even = mad(even, square, -0x1.5dd7ecf856d2ap-33);
    even = mad(even, square, 0x1.674d3a885abd8p-20);
    even = mad(even, square, -0x1.265ee68d35cbap-16);
    even = mad(even, square, -0x1.7a5da9deeca79p-12);
    even = mad(even, square, 0x1.06e8179e50652p-7);
    even = mad(even, square, -0x1.92449b66f174cp-6);
    even = mad(even, square, -0x1.dd603fb6ac131p-3);
    return mad(mad(even, t, odd), t, 0x1p+0);
}
#endif
