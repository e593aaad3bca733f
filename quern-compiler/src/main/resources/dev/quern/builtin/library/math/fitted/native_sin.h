/* Written by scripts/fit-polynomials: change that, not this. */
/* sinpi(x) / x at t = x^2, t in [0, 0.25]. Error in use: 2^-25.1. */
static T sinpi_ratio(T t) {
    T p = 0x1.407feep-4f;
    p = mad(p, t, -0x1.328056p-1f);
    p = mad(p, t, 0x1.466b28p+1f);
    p = mad(p, t, -0x1.4abbd8p+2f);
    p = mad(p, t, 0x1.921fb6p+1f);
    return p;
}
