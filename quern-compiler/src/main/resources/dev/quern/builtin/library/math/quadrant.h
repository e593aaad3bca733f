#pragma once
#include "real.h"

/* The sine and cosine of r + k pi/2, from those of r. Only k's two low bits count. */
static T turn_by_quarters(T sin_r, T cos_r, Word k, private T *cosine) {
    *cosine = flip_sign(k & 1 ? sin_r : cos_r, (k + 1) << (T_BITS - 2));
    return flip_sign(k & 1 ? cos_r : sin_r, k << (T_BITS - 2));
}
