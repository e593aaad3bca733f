#include "real.h"

T ldexp(T x, int n) {
    int last = clamp(n, 1 - BIAS, BIAS);
    // If these steps round, the last one takes the result to zero, so nothing rounds twice.
    if (last != n) {
        int middle = clamp(n - last, 1 - BIAS, BIAS);
        int first = clamp(n - last - middle, 1 - BIAS, BIAS);
        x = x * power_of_two(first) * power_of_two(middle);
    }
    return x * power_of_two(last);
}
