#include "real.h"

T hypot(T x, T y) {
    T sum = mad(x, x, y * y);
    T unit = 1;
    if (!(sum > PICK(0x1p-100f, 0x1p-960) & sum < INFINITY)) {
        // Idle lanes are scaled too: they grow, as shrinking would make slow subnormals.
        bool huge = sum > 0x1p100f;
        T factor = huge ? PICK(0x1p-70f, 0x1p-600) : PICK(0x1p100f, 0x1p600);
        unit = huge ? PICK(0x1p70f, 0x1p600) : PICK(0x1p-100f, 0x1p-600);
        T a = x * factor, b = y * factor;
        sum = isinf(x) | isinf(y) ? INFINITY : mad(a, a, b * b);
    }
    return sqrt(sum) * unit;
}
