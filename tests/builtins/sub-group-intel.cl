/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: cl_intel_subgroups
require_device_extensions: cl_intel_subgroups
global_size: 8 0 0
local_size: 8 0 0

[test]
name: shuffles of vectors and of long
kernel_name: shuffles
arg_out: 0 buffer float2[8] 7 -3.5  6 -3  5 -2.5  4 -2  3 -1.5  2 -1  1 -0.5  0 -0
arg_out: 1 buffer long[8] 206158430208 137438953472 68719476736 0 481036337152 412316860416 \
    343597383680 274877906944

[test]
name: relative shuffles reach into a second value
kernel_name: slides
arg_out: 0 buffer int2[8] 3 203  4 204  5 205  6 206  7 207  100 0  101 1  102 2

[test]
name: block reads and writes
kernel_name: blocks
arg_out: 0 buffer uint[64] 0 1 2 3 4 5 6 7 10 11 12 13 14 15 16 17 20 21 22 23 24 25 26 27 30 31 \
    32 33 34 35 36 37 40 41 42 43 44 45 46 47 50 51 52 53 54 55 56 57 60 61 62 63 64 65 66 67 70 \
    71 72 73 74 75 76 77
arg_out: 1 buffer uint[24] 100 102 104 106 108 110 112 114 40 42 44 46 48 50 52 54 4 5 6 7 10 11 \
    12 13

[test]
name: a reduction leaves out the lanes that skip it
kernel_name: some_lanes
arg_out: 0 buffer int2[8] 0 0  19 0  19 1  0 0  19 3  19 7  0 0  19 12
!*/

#define EIGHT_LANES __attribute__((intel_reqd_sub_group_size(8)))

EIGHT_LANES kernel void shuffles(global float2 *pairs, global long *wide) {
    int i = get_global_id(0);
    pairs[i] = intel_sub_group_shuffle((float2)(i, -0.5f * i), 7 - i);
    wide[i] = intel_sub_group_shuffle_xor((long)i << 36, 3);
}

EIGHT_LANES kernel void slides(global int2 *out) {
    int i = get_global_id(0);
    out[i] = (int2)(intel_sub_group_shuffle_down(i, 100 + i, 3), intel_sub_group_shuffle_up(200 + i, i, 5));
}

EIGHT_LANES kernel void blocks(global uint *table, global uint *out) {
    uint lane = get_sub_group_local_id();
    intel_sub_group_block_write8(table, (uint8)(0, 10, 20, 30, 40, 50, 60, 70) + lane);
    barrier(CLK_GLOBAL_MEM_FENCE);
    uint4 four = intel_sub_group_block_read4(table + 16);
    intel_sub_group_block_write2(out, four.wx * 2);
    intel_sub_group_block_write(out + 16, intel_sub_group_block_read(table + 4));
}

EIGHT_LANES kernel void some_lanes(global int2 *out) {
    int i = get_global_id(0);
    if (i % 3 != 0) out[i] = (int2)(sub_group_reduce_add(i), sub_group_scan_exclusive_add(i));
}
