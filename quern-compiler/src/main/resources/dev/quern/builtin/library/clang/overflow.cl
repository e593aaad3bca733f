// Whether a sum, difference or product has changed by wrapping. The exact result fits in two words.

#define UPPER(x) ((UNSIGNED_T)-((x) < 0))

bool NAME(T a, U b, WRAPPED wrapped) {
    UNSIGNED_T x = a, y = b;
#if defined ADD_OVERFLOWS
    UNSIGNED_T upper = UPPER(a) + UPPER(b) + (x + y < x);
    UNSIGNED_T lower = x + y;
#elif defined SUB_OVERFLOWS
    UNSIGNED_T upper = UPPER(a) - UPPER(b) - (x < y);
    UNSIGNED_T lower = x - y;
#else
    UNSIGNED_T upper = mul_hi(x, y) - (UPPER(a) & y) - (UPPER(b) & x);
    UNSIGNED_T lower = x * y;
#endif
    return upper != UPPER(wrapped) || lower != (UNSIGNED_T)wrapped;
}
