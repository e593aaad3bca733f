/* The reduction is one product, so the absolute error grows with |x|. */
#include "real.h"
#include "fitted/constants.h"
#include "fitted/native_sin.h"

/* The remainder is never above one half, so that even a huge angle gives a value in range. */
static T sine_of_half_turns(T half_turns) {
    T n = rint(half_turns);
    T r = half_turns - n;
    return flip_sign(r * sinpi_ratio(r * r), bits_of(n + ROUNDER) << 31);
}

T native_sin(T x) {
    return sine_of_half_turns(x * INVERSE_PI);
}

T native_cos(T x) {
    return sine_of_half_turns(mad(x, INVERSE_PI, 0.5f));
}

T native_tan(T x) {
    return native_sin(x) / native_cos(x);
}
