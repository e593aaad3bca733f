/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* exp2(t), t in [-0.5002, 0.5002]. Error in use: 2^-23.3. */
static T exp2_near_zero(T t) {
    T p = 0x1.5bfb8cp-10f;
    p = mad(p, t, 0x1.3ceb14p-7f);
    p = mad(p, t, 0x1.c6b69ep-5f);
    p = mad(p, t, 0x1.ebf9bap-3f);
    p = mad(p, t, 0x1.62e42ap-1f);
    p = mad(p, t, 0x1p+0f);
    return p;
}
#else
/* exp2(t), t in [-0.5002, 0.5002]. Error in use: 2^-57.4. */
static T exp2_near_zero(T t) {
    T square = t * t;
    T odd = 0x1.e9524528ae30ap-32;
    odd = mad(odd, square, 0x1.b525379e1302bp-24);
    odd = mad(odd, square, 0x1.ffcbfc5d42cbbp-17);
    odd = mad(odd, square, 0x1.5d87fe78a03cap-10);
    odd = mad(odd, square, 0x1.c6b08d704a126p-5);
    odd = mad(odd, square, 0x1.62e42fefa39efp-1);
    T even = 0x1.e61b1ef0b1a2p-28;
    even = mad(even, square, 0x1.62bfc7c2e7891p-20);
    even = mad(even, square, 0x1.4309130ec4f7ep-13);
    even = mad(even, square, 0x1.3b2ab6fba019fp-7);
    even = mad(even, square, 0x1.ebfbdff82c5a4p-3);
    return mad(mad(even, t, odd), t, 0x1p+0);
}
#endif
