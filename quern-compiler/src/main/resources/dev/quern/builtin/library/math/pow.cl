#include "real.h"

T pow(T x, T y) {
    T result = powr(fabs(x), y);
    if (!(x > 0 & result == result)) {
        bool whole = trunc(y) == y;
        bool odd = whole & trunc(0.5f * y) != 0.5f * y & fabs(y) >= 1;
        bool one = y == 0 | x == 1 | (x == -1 & isinf(y));
        bool no_real_value = x < 0 & x > -INFINITY & !whole;
        result = one ? 1 : no_real_value ? NAN : odd ? copysign(result, x) : result;
    }
    return result;
}
