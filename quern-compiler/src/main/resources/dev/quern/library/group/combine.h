// The operation of a reduction or scan, and the value that it leaves others unchanged with.

#if IS_ADD
#define COMBINE(a, b) ((T)((a) + (b)))
#define IDENTITY ((T)0)
#elif IS_MIN && T_IS_FLOAT
#define COMBINE(a, b) fmin(a, b)
#define IDENTITY ((T)INFINITY)
#elif T_IS_FLOAT
#define COMBINE(a, b) fmax(a, b)
#define IDENTITY ((T)-INFINITY)
#elif IS_MIN
#define COMBINE(a, b) min(a, b)
#define IDENTITY ((T)(~(UNSIGNED_T)0 >> T_IS_SIGNED))
#else
#define COMBINE(a, b) max(a, b)
#define IDENTITY ((T)~(~(UNSIGNED_T)0 >> T_IS_SIGNED))
#endif
