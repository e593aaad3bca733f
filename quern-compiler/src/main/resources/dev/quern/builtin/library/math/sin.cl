/* Alone, sin and cos reduce by half turns, after which one polynomial serves. */
#include "angle.h"
#include "fitted/sin.h"

/* sin(a + quarters pi/2) for a >= 0, given the nearest count of half turns plus ROUNDER. */
static T shifted_sine(T a, int quarters, T rounded) {
    T r = subtract_turns(a, rounded - ROUNDER - 0.5f * quarters, (T)1);
    if (a >= HUGE_ANGLE) {
        RealPair reduced = reduce_huge(a, quarters, 1);
        r = reduced.x;
        rounded = reduced.y;
    }
    T square = r * r;
    T sine = mad(r * square, sin_tail(square), r);
    // Rounding could otherwise pass 1, and make a NaN of the caller's acos or sqrt(1 - s * s).
    return flip_sign(at_most(at_least(sine, (T)-1), (T)1), bits_of(rounded) << (T_BITS - 1));
}

T sin(T x) {
    T a = fabs(x);
    return flip_sign(shifted_sine(a, 0, mad(a, INVERSE_PI, ROUNDER)), bits_of(x));
}

T cos(T x) {
    T a = fabs(x);
    return shifted_sine(a, 1, mad(a, INVERSE_PI, (T)0.5f) + ROUNDER);
}
