// clang's functions that classify a float. The row defines one of these macros.

#if defined ISFPCLASS && N > 1

RESULT NAME(T x, int classes) {
    RESULT found = 0;
    for (int i = 0; i < N; i++) found[i] = NAME(x[i], classes);
    return found;
}

#elif defined ISFPCLASS

// The classes are bits: two kinds of NaN, then from minus infinity up to plus infinity.
int NAME(T x, int classes) {
    const int fraction_bits = T_BITS == 16 ? 10 : T_BITS == 32 ? 23 : 52;
    const UNSIGNED_T least_normal = (UNSIGNED_T)1 << fraction_bits;
    const UNSIGNED_T magnitudes = (UNSIGNED_T)-1 >> 1;
    const UNSIGNED_T infinity = magnitudes & -least_normal;
    UNSIGNED_T size = AS(UNSIGNED_T, x) & magnitudes;
    int rank = (size > 0) + (size >= least_normal) + (size == infinity);
    int number = AS(SIGNED_T, x) < 0 ? 5 - rank : 6 + rank;
    return (classes >> (size > infinity ? (size & least_normal / 2) != 0 : number)) & 1;
}

#elif defined FPCLASSIFY

int NAME(int not_a_number, int infinite, int normal, int subnormal, int zero, T x) {
    if (isnan(x)) return not_a_number;
    if (isinf(x)) return infinite;
    return isnormal(x) ? normal : __builtin_iszero(x) ? zero : subnormal;
}

#endif
