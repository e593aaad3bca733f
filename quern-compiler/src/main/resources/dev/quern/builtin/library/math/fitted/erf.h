/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
#define ERF_REACH 0x1.fp+1f
/* erf(x) / x at t = x^2, t in [0, 15.02]. Error in use: 2^-24.2. */
static T erf_ratio(T t) {
    T p = 0x1.16f3fap-19f;
    p = mad(p, t, 0x1.2c344p-12f);
    p = mad(p, t, 0x1.eb802cp-9f);
    p = mad(p, t, 0x1.afc55ep-5f);
    p = mad(p, t, 0x1.84ba4p-3f);
    p = mad(p, t, 0x1.20dd74p+0f);
    T q = 0x1.429a04p-15f;
    q = mad(q, t, 0x1.309bb8p-10f);
    q = mad(q, t, 0x1.e96efcp-7f);
    q = mad(q, t, 0x1.d28426p-4f);
    q = mad(q, t, 0x1.00ca9ap-1f);
    q = mad(q, t, 0x1p+0f);
    return __divide(p, q);
}
#else
#define ERF_REACH 0x1.7cp+2
/* erf(x) / x at t = x^2, t in [0, 35.25]. Error in use: 2^-54.7. */
static T erf_ratio(T t) {
    T p = 0x1.20b1f09fe9a39p-56;
    p = mad(p, t, 0x1.9019c01244582p-46);
    p = mad(p, t, 0x1.d52da78074a2ap-39);
    p = mad(p, t, 0x1.7a6dfb825564ep-33);
    p = mad(p, t, 0x1.d0ceccde79d3ep-28);
    p = mad(p, t, 0x1.6c5361283c467p-23);
    p = mad(p, t, 0x1.05edf729f38d6p-18);
    p = mad(p, t, 0x1.de20057d945dep-15);
    p = mad(p, t, 0x1.c0d5230e5e93ep-11);
    p = mad(p, t, 0x1.c3d5e379a58ep-8);
    p = mad(p, t, 0x1.0ee5f1a46a196p-4);
    p = mad(p, t, 0x1.c319fedf1c299p-3);
    p = mad(p, t, 0x1.20dd750429b6dp+0);
    T q = 0x1.fc82efbad658dp-51;
    q = mad(q, t, 0x1.7508c39e3f46ap-42);
    q = mad(q, t, 0x1.c08c719c78f27p-36);
    q = mad(q, t, 0x1.355069093db85p-30);
    q = mad(q, t, 0x1.2e3ac2d68cae8p-25);
    q = mad(q, t, 0x1.c0ae0f3119216p-21);
    q = mad(q, t, 0x1.043b4df271314p-16);
    q = mad(q, t, 0x1.da7d7c2d4af7dp-13);
    q = mad(q, t, 0x1.505cc44d9a4b9p-9);
    q = mad(q, t, 0x1.6863b5fb5abb3p-6);
    q = mad(q, t, 0x1.140dbbe5e1fecp-3);
    q = mad(q, t, 0x1.0e9c7aea8a5bfp-1);
    q = mad(q, t, 0x1p+0);
    return __divide(p, q);
}
#endif
