// Counts bytes. Each work-group counts in local memory, then adds its counts to the total.
//
//   ./quern run examples/histogram.cl -DBINS=4 data='[0,10,70,130,140,150,255,200]' counts=zeros:4 --local 4 --print counts
//   counts = [2, 1, 3, 2]

#ifndef BINS
#define BINS 256
#endif

kernel void histogram(global const uchar *data, global uint *counts)
{
    local uint group_counts[BINS];
    uint first = get_local_id(0), step = get_local_size(0);

    for (uint bin = first; bin < BINS; bin += step)
        group_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_inc(&group_counts[data[get_global_id(0)] * BINS / 256]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = first; bin < BINS; bin += step)
        atomic_add(&counts[bin], group_counts[bin]);
}
