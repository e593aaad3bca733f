// clang's arithmetic with carries, and its reversals. The row defines one of these macros.

#if defined ADDC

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
