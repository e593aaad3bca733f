#include "angle.h"
#include "quadrant.h"
#include "fitted/sincos.h"

T sincos(T x, private T *cosine) {
    T a = fabs(x);
    T rounded = mad(a, 2 * INVERSE_PI, ROUNDER);
    T r = subtract_turns(a, rounded - ROUNDER, (T)0.5f);
    if (a >= HUGE_ANGLE) {
        RealPair reduced = reduce_huge(a, 0, 2);
        r = reduced.x;
        rounded = reduced.y;
    }
    T square = r * r;
    // In this order both are rounded correctly at pi/4, where programs compare them.
    T sin_r = mad(r, square * sin_tail(square), r);
    T cos_r = mad(square, cos_tail(square), (T)1);
    return flip_sign(turn_by_quarters(sin_r, cos_r, bits_of(rounded), cosine), bits_of(x));
}

T tan(T x) {
    T cosine;
    T sine = sincos(x, &cosine);
    return __divide(sine, cosine);
}
