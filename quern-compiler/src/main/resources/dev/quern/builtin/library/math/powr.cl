#include "power.h"

/* Every special case of powr is what the arithmetic of infinities gives y log2(x). */
T powr(T x, T y) {
    T low;
    T high = log2_in_two_parts(x, &low);
    return exp2_of_product(y, high, y * low, (T)1);
}
