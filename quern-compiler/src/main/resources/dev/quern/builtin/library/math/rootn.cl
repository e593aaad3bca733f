#include "power.h"

T rootn(T x, int n) {
    T low;
    T high = log2_in_two_parts(fabs(x), &low);
    T y = 1 / (T)n;
    T y_error = cancelling_mad(-y, (T)n, (T)1) * y;
    T root = exp2_of_product(y, high, mad(y_error, high, y * low), (T)1);
    T even_root = x < 0 | n == 0 ? NAN : root;
    return n & 1 ? copysign(root, x) : even_root;
}
