/* Written by scripts/fit-polynomials: change that, not this. */
/* exp2(t), t in [0, 1]. Error in use: 2^-23.5. */
static T exp2_of_fraction(T t) {
    T p = 0x1.e968bp-10f;
    p = mad(p, t, 0x1.277c3p-7f);
    p = mad(p, t, 0x1.c91c0ep-5f);
    p = mad(p, t, 0x1.ebdb6ap-3f);
    p = mad(p, t, 0x1.62e4bap-1f);
    p = mad(p, t, 0x1p+0f);
    return p;
}
