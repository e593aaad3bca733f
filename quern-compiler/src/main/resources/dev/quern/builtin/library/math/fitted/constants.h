/* Written by scripts/fit-polynomials: change that, not this. */
#if T_BITS == 32
#define LN2 0x1.62e43p-1f
#define LN2_1 (0x1.62e4p-1f)
#define LN2_2 (0x1.7f7d1cp-20f)
#define LOG10_2_1 (0x1.344p-2f)
#define LOG10_2_2 (0x1.3509f8p-18f)
#define LOG2_10 0x1.a934fp+1f
#define LOG10_E 0x1.bcb7b2p-2f
#define LOG2_E 0x1.715476p+0f
#define LOG2_E_REST 0x1.4ae0cp-26f
#define PI 0x1.921fb6p+1f
#define PI_REST -0x1.777a5cp-24f
#define PI_FACTOR 0x1.001d0cp+0f
#define PI_COFACTOR 0x1.91f21ap+1f
#define INVERSE_PI 0x1.45f306p-2f
#else
#define LN2 0x1.62e42fefa39efp-1
#define LN2_1 (0x1.62e42fefa4p-1)
#define LN2_2 (-0x1.8432a1b0e2634p-43)
#define LOG10_2_1 (0x1.34413509f8p-2)
#define LOG10_2_2 (-0x1.80433b83b532ap-44)
#define LOG2_10 0x1.a934f0979a371p+1
#define LOG10_E 0x1.bcb7b1526e50ep-2
#define LOG2_E 0x1.71547652b82fep+0
#define LOG2_E_REST 0x1.777d0ffda0d24p-56
#define PI 0x1.921fb54442d18p+1
#define PI_REST 0x1.1a62633145c07p-53
#define PI_FACTOR 0x1.0000000000012p+0
#define PI_COFACTOR 0x1.921fb54442cfcp+1
#define INVERSE_PI 0x1.45f306dc9c883p-2
#endif
