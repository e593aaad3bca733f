// The relational functions. C's operators already give 1 for a scalar and -1 for a vector's lane.

RESULT isequal(T x, T y) {
    return x == y;
}

RESULT isnotequal(T x, T y) {
    return x != y;
}

RESULT isgreater(T x, T y) {
    return x > y;
}

RESULT isgreaterequal(T x, T y) {
    return x >= y;
}

RESULT isless(T x, T y) {
    return x < y;
}

RESULT islessequal(T x, T y) {
    return x <= y;
}

RESULT islessgreater(T x, T y) {
    return (x < y) | (x > y);
}

RESULT isordered(T x, T y) {
    return (x == x) & (y == y);
}

RESULT isunordered(T x, T y) {
    return (x != x) | (y != y);
}

RESULT isfinite(T x) {
    return fabs(x) < (T)(S)INFINITY;
}

RESULT isinf(T x) {
    return fabs(x) == (T)(S)INFINITY;
}

RESULT isnan(T x) {
    return x != x;
}

#if T_BITS == 16
#define LEAST_NORMAL HALF_MIN
#elif T_BITS == 32
#define LEAST_NORMAL FLT_MIN
#else
#define LEAST_NORMAL DBL_MIN
#endif

RESULT isnormal(T x) {
    return (fabs(x) >= (T)LEAST_NORMAL) & isfinite(x);
}

RESULT signbit(T x) {
    return AS(SIGNED_T, x) < (SIGNED_T)0;
}

// Combines the lanes' sign bits, halving the vector at each call.
#if N == 1
#define FOLD(x, op) (x < 0)
#elif N == 3
#define FOLD(x, op) ((x.s0 op x.s1 op x.s2) < 0)
#else
#define FOLD(x, op) NAME(x.lo op x.hi)
#endif

int any(T x) {
    return FOLD(x, |);
}

int all(T x) {
    return FOLD(x, &);
}

T bitselect(T a, T b, T mask) {
    UNSIGNED_T differing = AS(UNSIGNED_T, a) ^ AS(UNSIGNED_T, b);
    return AS(T, (UNSIGNED_T)(AS(UNSIGNED_T, a) ^ (differing & AS(UNSIGNED_T, mask))));
}

// Like select, ?: tests a scalar against zero and a vector's lanes by their top bits.
T select(T a, T b, SIGNED_T mask) {
    return mask ? b : a;
}

T select(T a, T b, UNSIGNED_T mask) {
    return AS(SIGNED_T, mask) ? b : a;
}
