#pragma once
#include "real.h"
#include "fitted/constants.h"
#include "fitted/expm1.h"

/* expm1(r), where x = n log(2) + r. The small part of r is added late, so r is not rounded. */
static T expm1_of_remainder(T x, T n) {
    T high = mad(n, -LN2_1, x);
    T low = n * -LN2_2;
    T r = high + low;
    return high + mad(r * r, expm1_tail(r), low);
}
