// clang's integer functions, in terms of OpenCL's own. The row defines one of these macros.

#if defined ABS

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

#elif defined CLRSB

int NAME(T x) {
    return clz(x ^ AS(T, AS(SIGNED_T, x) >> (T_BITS - 1))) - 1;
}

#elif defined COUNT_OR

int NAME(T x, int for_zero) {
    return x == 0 ? for_zero : COUNT(x);
}

#elif defined ADDC

T NAME(T x, T y, T carry_in, SPACE T *carry_out) {
    T partial = x + y, sum = partial + carry_in;
    *carry_out = partial < x || sum < partial;
    return sum;
}

#elif defined SUBC

T NAME(T x, T y, T borrow_in, SPACE T *borrow_out) {
    T partial = x - y;
    *borrow_out = x < y || partial < borrow_in;
    return partial - borrow_in;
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
