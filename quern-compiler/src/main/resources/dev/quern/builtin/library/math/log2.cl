#include "log.h"

T log2(T x) {
    T e;
    T f = split_logarithm(x, &e);
    return mad(f, LOG2_E, log1p_minus_f(f) * LOG2_E) + e;
}
