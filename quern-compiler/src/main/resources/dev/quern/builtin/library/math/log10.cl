#include "log.h"

T log10(T x) {
    T e;
    T f = split_logarithm(x, &e);
    // An infinite e must not meet its opposite, whatever the sign of the constant's second piece.
    T small = at_most(at_least(e, (T)(-2 * BIAS)), (T)(2 * BIAS)) * LOG10_2_2;
    return mad(e, LOG10_2_1, mad(f, LOG10_E, mad(log1p_minus_f(f), LOG10_E, small)));
}
