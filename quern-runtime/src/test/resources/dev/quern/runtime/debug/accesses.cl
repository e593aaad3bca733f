kernel void one_past_the_end(global int *p) {
    p[get_global_id(0) + 1] = 1; // OUT_OF_BOUNDS
}

kernel void stencil_without_edges(global int *p, global int *q) {
    long i = get_global_id(0);
    int left = p[i - 1]; // OUT_OF_BOUNDS
    int right = p[i + 1]; // OUT_OF_BOUNDS
    q[i] = left + right;
}

kernel void local_indexed_by_global_id(void) {
    local int tile[32];
    tile[get_global_id(0)] = 1; // OUT_OF_BOUNDS
}

kernel void private_array_overrun(global int *p) {
    int window[4];
    for (int i = 0; i <= 4; i++) window[i] = i; // OUT_OF_BOUNDS
    p[get_global_id(0)] = window[3];
}

kernel void vector_load_at_the_end(global int *p, global int *q) {
    q[get_global_id(0)] = vload4(0, p + get_global_id(0)).x; // OUT_OF_BOUNDS
}

kernel void null_pointer(global int *p) {
    global int *q = get_global_id(0) == 9 ? 0 : p;
    q[get_global_id(0)] = 1; // OUT_OF_BOUNDS
}

kernel void int_at_an_odd_byte(global char *p, global int *q) {
    q[get_global_id(0)] = *(global int *)(p + 1); // MISALIGNED
}

kernel void vector_at_any_element(global float *p) {
    if (get_global_id(0) == 2) *(global float4 *)(p + get_global_id(0)) = 1.0f; // MISALIGNED
}

kernel void atomic_in_packed_data(global short *p) {
    atomic_inc((global int *)(p + 1)); // MISALIGNED
}

kernel void constant_argument_written(constant int *table) {
    ((global int *)(size_t)table)[get_global_id(0)] = 1; // CONSTANT_WRITE
}

constant int primes[] = {2, 3, 5};

kernel void constant_table_written(void) {
    *(global int *)(size_t)&primes[1] = 4; // CONSTANT_WRITE
}

typedef struct { int items[4]; int count; } Stack;

kernel void member_overrun(global int *p) {
    Stack stack = {0};
    for (int i = 0; i <= 4; i++) stack.items[i] = i; // OUT_OF_BOUNDS
    p[get_global_id(0)] = stack.count;
}

kernel void member_overrun_in_a_buffer(global Stack *stacks, global int *p) {
    p[get_global_id(0)] = stacks[1].items[(int)get_local_id(0) % 2 - 1]; // OUT_OF_BOUNDS
}

kernel void row_overrun(global float *p) {
    float2 tile[3][3] = {0};
    p[get_global_id(0)] = tile[1][get_local_id(0) % 4].y; // OUT_OF_BOUNDS
}
