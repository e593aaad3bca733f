// Sorts each group's elements with a bitonic network.
kernel void bitonic(global const uint *in, global uint *out, local uint *keys)
{
    uint id = get_local_id(0), n = get_local_size(0);
    keys[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint size = 2; size <= n; size <<= 1) {
        for (uint stride = size >> 1; stride > 0; stride >>= 1) {
            uint partner = id ^ stride;
            if (partner > id) {
                uint a = keys[id], b = keys[partner];
                if ((a > b) == ((id & size) == 0)) {
                    keys[id] = b;
                    keys[partner] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    out[get_global_id(0)] = keys[id];
}
