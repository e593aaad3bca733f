T rsqrt(T x) {
    return 1 / sqrt(x);
}
