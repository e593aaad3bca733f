// A dot product in which each work-item strides over the whole grid.
kernel void dot_product(global const float *a, global const float *b, global float *sums,
                        local float *partial, int n)
{
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
    int id = get_local_id(0);
    partial[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int half_size = get_local_size(0) / 2; half_size > 0; half_size >>= 1) {
        if (id < half_size) partial[id] += partial[id + half_size];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0) sums[get_group_id(0)] = partial[0];
}
