#if T_BITS == 16 || (T_BITS == 32 && HAS_DOUBLE && !HAS_FUSED_FMA)
#include "fma_widened.h"
#elif HAS_FUSED_FMA

T fma(T a, T b, T c) {
    return __fma(a, b, c);
}

#else
#include "fma_integer.h"
#endif
