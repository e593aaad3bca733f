/* The native_ forms that have nothing to leave out. */

T native_recip(T x) {
    return 1 / x;
}

T native_rsqrt(T x) {
    return rsqrt(x);
}
