// Sums each work-group's values, but lacks a barrier. See debugging.md.
kernel void racy_sum(const global int *x, global int *sums, local int *part) {
    size_t i = get_local_id(0);
    part[i] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (i < step) part[i] += part[i + step];
    }
    if (i == 0) sums[get_group_id(0)] = part[0];
}
