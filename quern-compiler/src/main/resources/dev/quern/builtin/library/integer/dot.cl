// Khronos's and Arm's integer dot products. T and U are the vectors that the operands are, or hold.

static uint sum_of_products(T p, U q) {
#if N == 2
    uint2 products = convert_uint2(p) * convert_uint2(q);
    return products.x + products.y;
#else
    int4 products = convert_int4(p) * convert_int4(q);
    return products.x + products.y + products.z + products.w;
#endif
}

#if IS_PACKED
#define OPERANDS uint p, uint q
#define SUM (RESULT)sum_of_products(AS(T, p), AS(U, q))
#else
#define OPERANDS T p, U q
#define SUM (RESULT)sum_of_products(p, q)
#endif

#if TOTAL_IS_WRAPPING
RESULT NAME(OPERANDS, RESULT total) {
    return (uint)SUM + total;
}
#elif TOTAL_IS_SATURATING
RESULT NAME(OPERANDS, RESULT total) {
    return add_sat(SUM, total);
}
#else
RESULT NAME(OPERANDS) {
    return SUM;
}
#endif
