/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* exp10(t), t in [-0.1506, 0.1506]. Error in use: 2^-28.1. */
static T exp10_near_zero(T t) {
    T square = t * t;
    T odd = 0x1.156bbap-1f;
    odd = mad(odd, square, 0x1.046f9ap+1f);
    odd = mad(odd, square, 0x1.26bb1cp+1f);
    T even = 0x1.a2cf7ep-3f;
    even = mad(even, square, 0x1.2bddcep+0f);
    even = mad(even, square, 0x1.535246p+1f);
    return mad(mad(even, t, odd), t, 0x1p+0f);
}
#else
/* exp10(t), t in [-0.1506, 0.1506]. Error in use: 2^-57.3. */
static T exp10_near_zero(T t) {
    T square = t * t;
    T odd = 0x1.f74a2bdd243f3p-13;
    odd = mad(odd, square, 0x1.4899ef3448dcp-8);
    odd = mad(odd, square, 0x1.16e4dee67fd44p-4);
    odd = mad(odd, square, 0x1.1429ffd220f4cp-1);
    odd = mad(odd, square, 0x1.0470591de2b44p+1);
    odd = mad(odd, square, 0x1.26bb1bbb55516p+1);
    T even = 0x1.2f7412cc4d784p-10;
    even = mad(even, square, 0x1.41165eb571548p-6);
    even = mad(even, square, 0x1.a7ed70a1a9e8fp-3);
    even = mad(even, square, 0x1.2bd7609fd5052p+0);
    even = mad(even, square, 0x1.53524c73cea77p+1);
    return mad(mad(even, t, odd), t, 0x1p+0);
}
#endif
