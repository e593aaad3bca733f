#include "real.h"
#include "fitted/atan.h"
#include "fitted/constants.h"

/*
 * The angle of the point (x, y), given the size of a radian in the result's unit. A half turn comes
 * as two factors, so that a fused mad adds it with no error of its own.
 */
static T angle_of(T y, T x, T radian, T factor, T cofactor) {
    T height = fabs(y), width = fabs(x);
    bool steep = height > width;
    T slope = __divide(steep ? width : height, steep ? height : width);
    T square = slope * slope;
    T angle = mad(slope * square, atan_tail(square), slope) * radian;
    // This settles 0/0 and inf/inf, and makes 4 atan(1) pi to the last bit.
    T diagonal = width == 0 ? 0 : 0.25f * factor * cofactor;
    angle = height == width ? diagonal : angle;
    T from_upright = mad(0.5f * factor, cofactor, flip_sign(-angle, bits_of(x)));
    T from_level = bits_of(x) & SIGN_BIT ? mad(factor, cofactor, -angle) : angle;
    return copysign(steep ? from_upright : from_level, y);
}

T atan(T x) {
    return angle_of(x, (T)1, (T)1, PI_FACTOR, PI_COFACTOR);
}

T atanpi(T x) {
    return angle_of(x, (T)1, INVERSE_PI, (T)1, (T)1);
}

T atan2(T y, T x) {
    return angle_of(y, x, (T)1, PI_FACTOR, PI_COFACTOR);
}

T atan2pi(T y, T x) {
    return angle_of(y, x, INVERSE_PI, (T)1, (T)1);
}
