// The running total within each work-group, in as many steps as its size has bits.
//
//   ./quern run examples/prefix_sum.cl values='[3,1,4,1,5,9,2,6]' totals=local:8 --local 8 --print values
//   values = [3, 4, 8, 9, 14, 23, 25, 31]

kernel void prefix_sum(global int *values, local int *totals)
{
    size_t i = get_local_id(0);
    totals[i] = values[get_global_id(0)];

    for (size_t reach = 1; reach < get_local_size(0); reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int earlier = i >= reach ? totals[i - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[i] += earlier;
    }
    values[get_global_id(0)] = totals[i];
}
