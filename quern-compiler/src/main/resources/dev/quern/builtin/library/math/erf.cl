#include "real.h"
#include "fitted/erf.h"

/* One quotient covers the whole range, so that every work-item takes the same short path. */
T erf(T x) {
    T a = fabs(x);
    T magnitude = at_most(a * erf_ratio(a * a), (T)1);
    return copysign(a > ERF_REACH ? 1 : magnitude, x);
}
