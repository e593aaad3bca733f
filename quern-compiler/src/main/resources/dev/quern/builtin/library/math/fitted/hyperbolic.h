/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (sinh(x) - x) / x^3 at t = x^2, t in [0, 0.1202]. Error in use: 2^-26.2. */
static T sinh_tail(T t) {
    T p = 0x1.1227a2p-7f;
    p = mad(p, t, 0x1.5554bp-3f);
    return p;
}
/* (cosh(x) - 1) / x^2 at t = x^2, t in [0, 0.1202]. Error in use: 2^-33.2. */
static T cosh_tail(T t) {
    T p = 0x1.6d5152p-10f;
    p = mad(p, t, 0x1.5554e4p-5f);
    p = mad(p, t, 0x1p-1f);
    return p;
}
#else
/* (sinh(x) - x) / x^3 at t = x^2, t in [0, 0.1202]. Error in use: 2^-61.7. */
static T sinh_tail(T t) {
    T p = 0x1.af5f3af8b0901p-26;
    p = mad(p, t, 0x1.71ddf807fd2ffp-19);
    p = mad(p, t, 0x1.a01a01b005e25p-13);
    p = mad(p, t, 0x1.111111110f651p-7);
    p = mad(p, t, 0x1.5555555555559p-3);
    return p;
}
/* (cosh(x) - 1) / x^2 at t = x^2, t in [0, 0.1202]. Error in use: 2^-58.0. */
static T cosh_tail(T t) {
    T p = 0x1.28af857fd8129p-22;
    p = mad(p, t, 0x1.a019978309885p-16);
    p = mad(p, t, 0x1.6c16c1854175ap-10);
    p = mad(p, t, 0x1.555555555025cp-5);
    p = mad(p, t, 0x1.000000000000bp-1);
    return p;
}
#endif
