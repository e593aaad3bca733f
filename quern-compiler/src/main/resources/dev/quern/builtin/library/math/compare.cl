/* Functions that compare their arguments. */

T fdim(T x, T y) {
    return x <= y ? (T)0 : x - y;
}

T maxmag(T x, T y) {
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

T minmag(T x, T y) {
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}
