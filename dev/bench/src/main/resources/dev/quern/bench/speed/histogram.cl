// Each group counts bytes in local memory, then adds its counts to the total.
kernel void histogram(global const uchar *data, global uint *counts, int n)
{
    local uint bins[256];
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(&counts[i], bins[i]);
}
