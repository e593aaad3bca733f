/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
#define ERFC_REACH 0x1.48p+3f
/* erfc(t) exp(t^2), t in [0, 10.25]. Error in use: 2^-26.2. */
static T erfc_scaled(T t) {
    T p = 0x1.0bc44ep-5f;
    p = mad(p, t, 0x1.d487b2p-3f);
    p = mad(p, t, 0x1.762574p-1f);
    p = mad(p, t, 0x1.3cd94p+0f);
    p = mad(p, t, 0x1p+0f);
    T q = 0x1.da994p-5f;
    q = mad(q, t, 0x1.9f403ep-2f);
    q = mad(q, t, 0x1.52e23cp+0f);
    q = mad(q, t, 0x1.3345e2p+1f);
    q = mad(q, t, 0x1.2edb5ep+1f);
    q = mad(q, t, 0x1p+0f);
    return __divide(p, q);
}
#else
#define ERFC_REACH 0x1.b8p+4
/* erfc(t) exp(t^2), t in [0, 27.5]. Error in use: 2^-53.7. */
static T erfc_scaled(T t) {
    T p = 0x1.05cb80dff4e6fp-14;
    p = mad(p, t, 0x1.37539a39b415bp-10);
    p = mad(p, t, 0x1.6a7ed84086ff1p-7);
    p = mad(p, t, 0x1.0b52268569c43p-4);
    p = mad(p, t, 0x1.111e08439d96ap-2);
    p = mad(p, t, 0x1.8f8b5897e44d7p-1);
    p = mad(p, t, 0x1.a281c3d71fdc4p+0);
    p = mad(p, t, 0x1.2fe95783833p+1);
    p = mad(p, t, 0x1.186b3288c8d8dp+1);
    p = mad(p, t, 0x1p+0);
    T q = 0x1.d004fa174eb8p-14;
    q = mad(q, t, 0x1.13e7ef0274486p-9);
    q = mad(q, t, 0x1.4228d836fa43ep-6);
    q = mad(q, t, 0x1.de1fff537e108p-4);
    q = mad(q, t, 0x1.ee12030f585cbp-2);
    q = mad(q, t, 0x1.709fc93ccee9ap+0);
    q = mad(q, t, 0x1.8fe916852c1d5p+1);
    q = mad(q, t, 0x1.360fb903e1ed7p+2);
    q = mad(q, t, 0x1.47a70441f09dep+2);
    q = mad(q, t, 0x1.a8d9ed0addb2ep+1);
    q = mad(q, t, 0x1p+0);
    return __divide(p, q);
}
#endif
