// The relational functions that are more than one expression.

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
