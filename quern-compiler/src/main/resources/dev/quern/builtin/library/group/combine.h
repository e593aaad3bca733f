// The operation of a reduction or scan, and the value that it leaves others unchanged with.

#if IS_ADD
#define COMBINE(a, b) ((T)((a) + (b)))
#define IDENTITY ((T)0)
#elif IS_MUL
#define COMBINE(a, b) ((T)((a) * (b)))
#define IDENTITY ((T)1)
#elif IS_AND
#define COMBINE(a, b) ((T)((a) & (b)))
#define IDENTITY ((T)-1)
#elif IS_LOGICAL_AND
#define COMBINE(a, b) ((a) & (b))
#define IDENTITY 1
#elif IS_OR || IS_LOGICAL_OR
#define COMBINE(a, b) ((T)((a) | (b)))
#define IDENTITY ((T)0)
#elif IS_XOR || IS_LOGICAL_XOR
#define COMBINE(a, b) ((T)((a) ^ (b)))
#define IDENTITY ((T)0)
#elif IS_MIN && T_IS_FLOAT
#define COMBINE(a, b) fmin(a, b)
#define IDENTITY ((T)INFINITY)
#elif T_IS_FLOAT
#define COMBINE(a, b) fmax(a, b)
#define IDENTITY ((T)-INFINITY)
#elif IS_MIN
#define COMBINE(a, b) min(a, b)
#define IDENTITY ((T)((UNSIGNED_T)-1 >> T_IS_SIGNED))
#else
#define COMBINE(a, b) max(a, b)
#define IDENTITY ((T)~((UNSIGNED_T)-1 >> T_IS_SIGNED))
#endif

// What a lane's argument counts as.
#if IS_LOGICAL_AND || IS_LOGICAL_OR || IS_LOGICAL_XOR
#define OPERAND(x) ((x) != 0)
#else
#define OPERAND(x) (x)
#endif
