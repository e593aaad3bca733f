/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
/* The bits of 1 / (2 pi), with one word before the binary point. */
static constant Word TURNS_PER_RADIAN[] = {
    0x00000000u,
    0x28be60dbu,
    0x9391054au,
    0x7f09d5f4u,
    0x7d4d3770u,
    0x36d8a566u,
    0x4f10e410u,
    0x7f9458eau,
};
#else
/* The bits of 1 / (2 pi), with one word before the binary point. */
static constant Word TURNS_PER_RADIAN[] = {
    0x0000000000000000ul,
    0x28be60db9391054aul,
    0x7f09d5f47d4d3770ul,
    0x36d8a5664f10e410ul,
    0x7f9458eaf7aef158ul,
    0x6dc91b8e909374b8ul,
    0x01924bba82746487ul,
    0x3f877ac72c4a69cful,
    0xba208d7d4baed121ul,
    0x3a671c09ad17df90ul,
    0x4e64758e60d4ce7dul,
    0x272117e2ef7e4a0eul,
    0xc7fe25fff7816603ul,
    0xfbcbc462d6829b47ul,
    0xdb4d9fb3c9f2c26dul,
    0xd3d18fd9a797fa8bul,
    0x5d49eeb1faf97c5eul,
    0xcf41ce7de294a4baul,
    0x9afed7ec47e35742ul,
    0x1580cc11bf1edaeaul,
};
#endif
