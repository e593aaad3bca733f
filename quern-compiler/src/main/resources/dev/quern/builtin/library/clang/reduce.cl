// clang's reductions of a vector's lanes. The row defines one of these macros.

// Sums and products are unsigned, so that they wrap.
static S combine(S a, S b) {
#if defined ADD
    return (__typeof__(abs(a)))a + b;
#elif defined MUL
    return 1u * (__typeof__(abs(a)))a * b;
#elif defined AND
    return a & b;
#elif defined OR
    return a | b;
#elif defined XOR
    return a ^ b;
#elif defined MIN
    return min(a, b);
#else
    return max(a, b);
#endif
}

S NAME(T x) {
#if N == 2
    return combine(x.x, x.y);
#elif N == 3
    return combine(combine(x.x, x.y), x.z);
#else
    return combine(NAME(x.lo), NAME(x.hi));
#endif
}
