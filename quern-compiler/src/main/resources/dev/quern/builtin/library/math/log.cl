#include "log.h"

T log(T x) {
    T e;
    T f = split_logarithm(x, &e);
    return mad(e, LN2, f + log1p_minus_f(f));
}
