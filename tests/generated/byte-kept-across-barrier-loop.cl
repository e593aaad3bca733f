// On cpu:cache=0,lanes=4: element 0 of argument 1 is 46, not 253
/*!
[config]
kernel_name: generated

[test]
dimensions: 2
global_size: 3 6 0
local_size: 3 3 0
arg_in: 0 buffer uchar[128] repeat 248 253 80 3 46 205 254 181 255 61 2 174 193 18 68 33 101 \
    217 69 122 224 1 32 4 17 63 64 3 6
arg_in: 1 buffer uint[18] repeat 4294967293 2491172714 121247066 255912307 3 2720297954 1371087596 \
    60 1158872899 4294967169 39 34 0 4294967294 927766216 2236967983 2 4294967295
arg_out: 1 buffer uint[18] 253 205 61 18 217 1 63 248 46 255 193 101 224 17 6 3 181 174
!*/

kernel void generated(const global uchar3 *in0, global uint *out)
{
    size_t x = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
    size_t y = get_global_id(1);
    size_t g = y * get_global_size(0) + x;
    size_t l = get_local_id(1) * get_local_size(0) + get_local_id(0);
    local ulong2 tile3[9];
    uint r = 0;
    uchar3 v5 = ((uchar3)(in0[g].s1));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = 4; s > 0; s >>= 1) {
        if (l < s) tile3[l] ^= tile3[l + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    r = r * 33 + (uint)v5.s0;
    out[g] = r;
}
