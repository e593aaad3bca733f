/* Each helper takes the size of a radian and of a half turn in the unit of its result. */
#include "real.h"
#include "fitted/asin.h"
#include "fitted/constants.h"

/* asin(a) for a <= 1/2; above, where that is too steep, acos(a) / 2 = asin(sqrt((1 - a) / 2)). */
static T folded_asin(T a) {
    T square = a > 0.5f ? mad(a, (T)-0.5f, (T)0.5f) : a * a;
    T root = sqrt(square);
    T s = a > 0.5f ? root : a;
    return mad(s * square, asin_tail(square), s);
}

static T asin_in(T x, T radian, T half_turn) {
    T angle = folded_asin(fabs(x));
    T unfolded = mad(angle, -2 * radian, 0.5f * half_turn);
    return copysign(fabs(x) > 0.5f ? unfolded : angle * radian, x);
}

static T acos_in(T x, T radian, T half_turn) {
    bool folded = fabs(x) > 0.5f;
    T start = folded ? (x < 0 ? half_turn : 0) : 0.5f * half_turn;
    return mad(copysign(folded_asin(fabs(x)), x), folded ? 2 * radian : -radian, start);
}

T asin(T x) {
    return asin_in(x, (T)1, PI);
}

T asinpi(T x) {
    return asin_in(x, INVERSE_PI, (T)1);
}

T acos(T x) {
    return acos_in(x, (T)1, PI);
}

T acospi(T x) {
    return acos_in(x, INVERSE_PI, (T)1);
}
