#include "log.h"

T log1p(T x) {
    T sum = 1 + x;
    T e;
    T f = split_logarithm(sum, &e);
    T lost = __divide(x - (sum - 1), sum);
    T result = mad(e, LN2_1, f) + (log1p_minus_f(f) + mad(e, LN2_2, lost));
    result = isfinite(e) ? result : e;
    return x == 0 ? x : result;
}
