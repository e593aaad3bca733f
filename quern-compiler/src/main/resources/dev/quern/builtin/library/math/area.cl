/* The inverse hyperbolic functions. */
#include "real.h"
#include "fitted/constants.h"

/* From here on, 1 is lost beside x, and asinh and acosh are log(2 x). */
#define LARGE PICK(0x1p26f, 0x1p55)

T asinh(T x) {
    T a = fabs(x);
    T moderate = a + a * a / (1 + sqrt(mad(a, a, (T)1)));
    return copysign(log1p(a < LARGE ? moderate : a) + (a < LARGE ? 0 : LN2), x);
}

T acosh(T x) {
    T t = x - 1;
    T moderate = t + sqrt(mad(t, t, 2 * t));
    T result = log1p(x < LARGE ? moderate : x) + (x < LARGE ? 0 : LN2);
    return x < 1 ? NAN : result;
}

T atanh(T x) {
    T a = fabs(x);
    return copysign(0.5f * log1p(__divide(2 * a, 1 - a)), x);
}
