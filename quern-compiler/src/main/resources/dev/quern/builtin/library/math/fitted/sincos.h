/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* (sin(x) - x) / x^3 at t = x^2, t in [0, 0.6418]. Error in use: 2^-27.7. */
static T sin_tail(T t) {
    T p = -0x1.990d76p-13f;
    p = mad(p, t, 0x1.1106aap-7f);
    p = mad(p, t, -0x1.555544p-3f);
    return p;
}
/* (cos(x) - 1) / x^2 at t = x^2, t in [0, 0.6418]. Error in use: 2^-24.4. */
static T cos_tail(T t) {
    T p = -0x1.63f924p-10f;
    p = mad(p, t, 0x1.553c7ep-5f);
    p = mad(p, t, -0x1.ffffa8p-2f);
    return p;
}
#else
/* (sin(x) - x) / x^3 at t = x^2, t in [0, 0.6181]. Error in use: 2^-57.9. */
static T sin_tail(T t) {
    T p = 0x1.5d8d1fbeadac8p-33;
    p = mad(p, t, -0x1.ae5e51142f301p-26);
    p = mad(p, t, 0x1.71de355b4e898p-19);
    p = mad(p, t, -0x1.a01a019beebd3p-13);
    p = mad(p, t, 0x1.111111110f74cp-7);
    p = mad(p, t, -0x1.5555555555548p-3);
    return p;
}
/* (cos(x) - 1) / x^2 at t = x^2, t in [0, 0.6181]. Error in use: 2^-53.8. */
static T cos_tail(T t) {
    T p = 0x1.1b89cd0a8a989p-29;
    p = mad(p, t, -0x1.27df3feb7ee1p-22);
    p = mad(p, t, 0x1.a019f80d47ebcp-16);
    p = mad(p, t, -0x1.6c16c163f911dp-10);
    p = mad(p, t, 0x1.555555554ef93p-5);
    p = mad(p, t, -0x1.fffffffffff95p-2);
    return p;
}
#endif
