// clang's __builtin_ functions, in terms of OpenCL's own. The row defines one of these macros.

#if defined UNARY

T NAME(T x) {
    return UNARY(x);
}

#elif defined BINARY

T NAME(T x, T y) {
    return BINARY(x, y);
}

#elif defined FMA

T NAME(T x, T y, T z) {
    return fma(x, y, z);
}

#elif defined ABS

T NAME(T x) {
    return abs(x);
}

#elif defined CLZ

int NAME(T x) {
    return clz(x);
}

#elif defined CTZ

int NAME(T x) {
    return ctz(x);
}

#elif defined POPCOUNT

int NAME(T x) {
    return popcount(x);
}

#elif defined FFS

int NAME(T x) {
    return x == 0 ? 0 : ctz(x) + 1;
}

#elif defined PARITY

int NAME(T x) {
    return popcount(x) & 1;
}

#elif defined ROTATELEFT

T NAME(T x, T count) {
    return rotate(x, count);
}

#elif defined ROTATERIGHT

T NAME(T x, T count) {
    return rotate(x, (T)-count);
}

#elif defined BSWAP || defined BITREVERSE

// Exchanges each run of `width` bits with its neighbour.
static T exchange(T x, int width) {
    T lower = (T)-1 / (T)(((T)1 << width) + 1);
    return ((x & lower) << width) | ((x >> width) & lower);
}

T NAME(T x) {
#ifdef BITREVERSE
    x = exchange(exchange(exchange(x, 1), 2), 4);
#endif
#if T_BITS > 16
    x = exchange(x, 8);
#endif
#if T_BITS > 32
    x = exchange(x, 16);
#endif
#if T_BITS > 8
    x = rotate(x, (T)(T_BITS / 2));
#endif
    return x;
}

#endif
