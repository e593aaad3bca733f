// cl_khr_integer_dot_product. T and U are the vectors of bytes that the operands are, or hold.

static int sum_of_products(T p, U q) {
    int4 products = convert_int4(p) * convert_int4(q);
    return products.x + products.y + products.z + products.w;
}

#if IS_PACKED
#define OPERANDS uint p, uint q
#define SUM (RESULT)sum_of_products(AS(T, p), AS(U, q))
#else
#define OPERANDS T p, U q
#define SUM (RESULT)sum_of_products(p, q)
#endif

#if ACCUMULATES
RESULT NAME(OPERANDS, RESULT total) {
    return add_sat(SUM, total);
}
#else
RESULT NAME(OPERANDS) {
    return SUM;
}
#endif
