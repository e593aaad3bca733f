/* The circular functions of r + k pi/2, for |r| <= pi/4. Only k's two low bits count. */
#pragma once
#include "real.h"
#include "fitted/sincos.h"

static T sincos_in_quadrant(T r, Word k, private T *cosine) {
    T square = r * r;
    T s = mad(r * square, sin_tail(square), r);
    T c = mad(square, cos_tail(square), (T)1);
    *cosine = flip_sign(k & 1 ? s : c, (k + 1) << (T_BITS - 2));
    return flip_sign(k & 1 ? c : s, k << (T_BITS - 2));
}
