// One sum for each work-group, by halving in local memory.
kernel void reduce(global const float *in, global float *sums, local float *scratch, uint n)
{
    uint i = get_global_id(0), lid = get_local_id(0);
    scratch[lid] = i < n ? in[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
        if (lid < stride)
            scratch[lid] += scratch[lid + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        sums[get_group_id(0)] = scratch[0];
}
