/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
#if HAS_FUSED_FMA
#define PI_1 (0x1.921fb6p+1f)
#define PI_2 (-0x1.777a5cp-24f)
#define PI_3 (-0x1.ee59dap-49f)
#else
#define PI_1 (0x1.922p+1f)
#define PI_2 (-0x1.2afp-17f)
#define PI_3 (0x1.0b4p-33f)
#define PI_4 (0x1.84698ap-47f)
#endif
#else
#if HAS_FUSED_FMA
#define PI_1 (0x1.921fb54442d18p+1)
#define PI_2 (0x1.1a62633145c07p-53)
#define PI_3 (-0x1.f1976b7ed8fbcp-109)
#else
#define PI_1 (0x1.921fb54p+1)
#define PI_2 (0x1.10b4612p-29)
#define PI_3 (-0x1.676733bp-59)
#define PI_4 (0x1.701b839a25205p-91)
#endif
#endif
