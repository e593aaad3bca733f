#include "power.h"
#include "fitted/tgamma.h"

/*
 * For |x| >= 1. With a = |x|, gamma(a) is (a/e)^a times a slowly changing factor, and gamma(-a)
 * is -pi / (a sinpi(a) gamma(a)). The power comes last, as only it can overflow.
 */
static T stirling(T x) {
    T a = at_most(fabs(x), PICK(64.0f, 256.0));
    T low;
    T high = log2_in_two_parts(a, &low);
    T logarithm = high - LOG2_E;
    low += sum_error(high, -LOG2_E, logarithm) - LOG2_E_REST;
    T factor = stirling_factor(1 / a);
    if (x < 0) {
        T sine = sinpi(x);
        factor = sine == 0 ? NAN : PI / (sine * sqrt(a) * factor);
    } else {
        factor /= sqrt(a);
    }
    // After the cancellation above, `low` may be large beside the logarithm, but not beside 1/a.
    T y = copysign(a, x);
    return exp2_of_product(y, logarithm, y * low, factor);
}

T tgamma(T x) {
    if (fabs(x) < 1) return 1 / (x * (1 + x) * inverse_gamma(x));
    T result = stirling(x);
    // Small factorials come out whole, since the error is well below one half.
    return x == trunc(x) ? rint(result) : result;
}
