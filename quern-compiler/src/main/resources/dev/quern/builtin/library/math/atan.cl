#include "real.h"
#include "fitted/atan.h"
#include "fitted/constants.h"

/* The angle of the point (x, y), given the size of a radian and a half turn in the result's unit. */
static T angle_of(T y, T x, T radian, T half_turn) {
    T height = fabs(y), width = fabs(x);
    bool steep = height > width;
    T slope = __divide(steep ? width : height, steep ? height : width);
    T square = slope * slope;
    T angle = mad(slope * square, atan_tail(square), slope) * radian;
    // This settles 0/0 and inf/inf, and makes 4 atan(1) pi to the last bit.
    T diagonal = width == 0 ? 0 : 0.25f * half_turn;
    angle = height == width ? diagonal : angle;
    angle = steep ? 0.5f * half_turn - angle : angle;
    angle = bits_of(x) & SIGN_BIT ? half_turn - angle : angle;
    return copysign(angle, y);
}

T atan(T x) {
    return angle_of(x, (T)1, (T)1, PI);
}

T atanpi(T x) {
    return angle_of(x, (T)1, INVERSE_PI, (T)1);
}

T atan2(T y, T x) {
    return angle_of(y, x, (T)1, PI);
}

T atan2pi(T y, T x) {
    return angle_of(y, x, INVERSE_PI, (T)1);
}
