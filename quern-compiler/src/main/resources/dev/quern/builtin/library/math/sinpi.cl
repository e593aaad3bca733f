/* Angles in half turns reduce exactly, whatever their size. */
#include "quadrant.h"
#include "fitted/constants.h"
#include "fitted/sinpi.h"

/* The sine and cosine of pi |x|. Adding zero makes a zero positive, as the specification asks. */
static T sincospi(T x, private T *cosine) {
    T a = fabs(x);
    T within_turn = mad(rint(0.5f * a), (T)-2, a);
    T rounded = mad(within_turn, (T)2, ROUNDER);
    T r = mad(rounded - ROUNDER, (T)-0.5f, within_turn);
    T sin_r = mad(r, PI, r * sinpi_tail(r * r));
    T cos_r = mad(r * r, cospi_tail(r * r), (T)1);
    T sine = turn_by_quarters(sin_r, cos_r, bits_of(rounded), cosine);
    *cosine += 0.0f;
    return sine + 0.0f;
}

T sinpi(T x) {
    T cosine;
    return flip_sign(sincospi(x, &cosine), bits_of(x));
}

T cospi(T x) {
    T cosine;
    sincospi(x, &cosine);
    return cosine;
}

T tanpi(T x) {
    T cosine;
    T sine = sincospi(x, &cosine);
    return flip_sign(__divide(sine, cosine), bits_of(x));
}
