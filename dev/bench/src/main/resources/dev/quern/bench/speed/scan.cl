// An exclusive prefix sum of each group's elements, by an up-sweep and a down-sweep.
kernel void scan(global const uint *in, global uint *out, local uint *tree)
{
    int id = get_local_id(0), n = 2 * get_local_size(0), start = get_group_id(0) * n;
    tree[2 * id] = in[start + 2 * id];
    tree[2 * id + 1] = in[start + 2 * id + 1];
    int step = 1;
    for (int active = n / 2; active > 0; active /= 2, step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) tree[step * (2 * id + 2) - 1] += tree[step * (2 * id + 1) - 1];
    }
    if (id == 0) tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        step /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            int a = step * (2 * id + 1) - 1, b = step * (2 * id + 2) - 1;
            uint t = tree[a];
            tree[a] = tree[b];
            tree[b] += t;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[start + 2 * id] = tree[2 * id];
    out[start + 2 * id + 1] = tree[2 * id + 1];
}
