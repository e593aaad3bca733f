#include "logarithm.h"
#include "fitted/native_log2.h"

T native_log2(T x) {
    T e;
    T f = split_logarithm(x, &e);
    return mad(f, log2_ratio(f), e);
}

T native_log(T x) {
    return native_log2(x) * LN2;
}

T native_log10(T x) {
    return native_log2(x) * (LOG10_2_1 + LOG10_2_2);
}
