/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* lgamma(1 + t) / (t (t - 1)), t in [0, 7]. Error in use: 2^-24.7. */
static T lgamma_ratio(T t) {
    T p = 0x1.d4b614p-15f;
    p = mad(p, t, 0x1.e52306p-7f);
    p = mad(p, t, 0x1.b265dcp-3f);
    p = mad(p, t, 0x1.627042p-1f);
    p = mad(p, t, 0x1.2788dp-1f);
    T q = 0x1.1ff178p-8f;
    q = mad(q, t, 0x1.f632fcp-4f);
    q = mad(q, t, 0x1.939cd8p-1f);
    q = mad(q, t, 0x1.9fcb88p+0f);
    q = mad(q, t, 0x1p+0f);
    return __divide(p, q);
}
/* lgamma(x) - (x - 1/2) (log(x) - 1) at t = 1/x, t in [0, 0.125]. Error in use: 2^-25.6. */
static T stirling_rest(T t) {
    T p = -0x1.0f2776p-11f;
    p = mad(p, t, 0x1.556e9ap-4f);
    p = mad(p, t, 0x1.acfe2ep-2f);
    return p;
}
#else
/* lgamma(1 + t) / (t (t - 1)), t in [0, 7]. Error in use: 2^-54.7. */
static T lgamma_ratio(T t) {
    T p = 0x1.deeec00651fdap-30;
    p = mad(p, t, 0x1.69a7bb58c07a7p-19);
    p = mad(p, t, 0x1.fda34af072a4ep-13);
    p = mad(p, t, 0x1.b2abee0cba51dp-8);
    p = mad(p, t, 0x1.3b752090b8b4ap-4);
    p = mad(p, t, 0x1.c4805ffc84d94p-2);
    p = mad(p, t, 0x1.57a8d6701d3bdp+0);
    p = mad(p, t, 0x1.178de5f3ebfb5p+1);
    p = mad(p, t, 0x1.c9f11e9c27aedp+0);
    p = mad(p, t, 0x1.2788cfc6fb619p-1);
    T q = 0x1.2abd19d5d36c2p-21;
    q = mad(q, t, 0x1.3b489a507251fp-14);
    q = mad(q, t, 0x1.75ca96cd239f3p-9);
    q = mad(q, t, 0x1.7314d634a2561p-5);
    q = mad(q, t, 0x1.6e5e2a3b23aa5p-2);
    q = mad(q, t, 0x1.889d97bbfe6ffp+0);
    q = mad(q, t, 0x1.da52527a54388p+1);
    q = mad(q, t, 0x1.40bff08b7ddc8p+2);
    q = mad(q, t, 0x1.c3113a9cb6866p+1);
    q = mad(q, t, 0x1p+0);
    return __divide(p, q);
}
/* lgamma(x) - (x - 1/2) (log(x) - 1) at t = 1/x, t in [0, 0.125]. Error in use: 2^-53.4. */
static T stirling_rest(T t) {
    T square = t * t;
    T odd = -0x1.f87724829aeecp-12;
    odd = mad(odd, square, 0x1.a1fa29a59cd7bp-11);
    odd = mad(odd, square, -0x1.6c168234c50e9p-9);
    odd = mad(odd, square, 0x1.5555555562178p-4);
    T even = -0x1.fd8cc5be87f27p-16;
    even = mad(even, square, -0x1.dd9aea9e2b3d3p-23);
    even = mad(even, square, -0x1.049aeaeaefaedp-33);
    return mad(mad(even, t, odd), t, 0x1.acfe390c97d5cp-2);
}
#endif
