// Compare-and-exchange, strong and weak alike. Floats are compared by their bits.

#if EXTRA_PARAMETERS == 0
#define ORDERING
#elif EXTRA_PARAMETERS == 2
#define ORDERING , memory_order success, memory_order failure
#else
#define ORDERING , memory_order success, memory_order failure, memory_scope scope
#endif

bool NAME(volatile SPACE CONCAT(atomic_, T) *object, EXPECTED_SPACE T *expected, T desired ORDERING) {
    UNSIGNED_T wanted = AS(UNSIGNED_T, *expected);
    UNSIGNED_T found =
        __atomic_cmpxchg((volatile SPACE UNSIGNED_T *)object, wanted, AS(UNSIGNED_T, desired));
    if (found == wanted) return true;
    *expected = AS(T, found);
    return false;
}
