/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: cl_khr_subgroups
global_size: 20 0 0
local_size: 20 0 0

[test]
name: sizes and ids, with a short last sub-group
kernel_name: queries
arg_out: 0 buffer uint[20] 338800 338801 338802 338803 338804 338805 338806 338807 338810 338811 \
    338812 338813 338814 338815 338816 338817 338420 338421 338422 338423

[test]
name: reductions and scans in sub-groups of 8
kernel_name: combine_8
arg_out: 0 buffer int4[20] 0 -5 0 -2147483648  0 -5 -5 -5  0 -5 -3 2  0 -5 -7 2  0 -5 -4 3 \
    0 -5 -7 3  0 -5 -3 4  0 -5 -5 4  6 -1 0 -2147483648  6 -1 -1 -1  6 -1 5 6  6 -1 5 6 \
    6 -1 12 7  6 -5 13 7  6 -5 8 7  6 -5 10 7  2 3 0 -2147483648  2 -3 3 3  2 -3 0 3  2 -3 4 4

[test]
name: reductions and scans in sub-groups of 16
kernel_name: combine_16
arg_out: 0 buffer float4[20] -2 3 -0.5 inf  -2 3 1.5 -0.5  -2 3 0.5 -0.5  -2 3 2 -1  -2 3 0.5 -1 \
    -2 3 1.5 -1.5  -2 3 -0.5 -1.5  -2 3 0 -2  -2 3 3 -2  -2 3 3 -2  -2 3 5.5 -2  -2 3 5 -2 \
    -2 3 7 -2  -2 3 6 -2  -2 3 7.5 -2  -2 3 6 -2  -2 3 1 inf  -2 3 -1 1  -2 3 -0.5 -2 \
    -2 3 2.5 -2

[test]
name: reductions and scans in sub-groups of 32
kernel_name: combine_32
global_size: 35 0 0
local_size: 35 0 0
arg_out: 0 buffer ulong[35] 31 4294967327 12884901919 25769803807 42949672991 64424509471 \
    90194313247 120259084319 154618822687 193273528351 236223201311 283467841567 335007449119 \
    390842023967 450971566111 515396075551 584115552287 657129996319 734439407647 816043786271 \
    901943132191 992137445407 1086626725919 1185410973727 1288490188831 1395864371231 \
    1507533520927 1623497637919 1743756722207 1868310773791 1997159792671 2130303778847 \
    137438953506 279172874274 425201762338

[test]
name: votes and broadcasts
kernel_name: votes
arg_out: 0 buffer int[20] 311 311 311 311 311 311 311 311 1101 1101 1101 1101 1101 1101 1101 1101 \
    1900 1900 1900 1900

[test]
name: a sub-group barrier orders local memory
kernel_name: rotate_through_memory
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer int[16] 1 2 3 4 5 6 7 0 10 11 12 13 14 15 8 9
!*/

#define LANES(n) __attribute__((intel_reqd_sub_group_size(n)))

LANES(8) kernel void queries(global uint *out) {
    uint counts = get_num_sub_groups() * 10 + get_enqueued_num_sub_groups();
    uint sizes = get_max_sub_group_size() * 10 + get_sub_group_size();
    out[get_global_id(0)] = (counts * 100 + sizes) * 100 + get_sub_group_id() * 10 + get_sub_group_local_id();
}

LANES(8) kernel void combine_8(global int4 *out) {
    int i = get_global_id(0), x = i * 7 % 13 - 5;
    out[i] = (int4)(sub_group_reduce_add(x), sub_group_scan_inclusive_min(x),
                    sub_group_scan_exclusive_add(x), sub_group_scan_exclusive_max(x));
}

LANES(16) kernel void combine_16(global float4 *out) {
    int i = get_global_id(0);
    float x = (i * 5 + 3) % 11 * 0.5f - 2;
    out[i] = (float4)(sub_group_reduce_min(x), sub_group_reduce_max(x),
                      sub_group_scan_inclusive_add(x), sub_group_scan_exclusive_min(x));
}

LANES(32) kernel void combine_32(global ulong *out) {
    ulong x = get_global_id(0);
    out[x] = sub_group_scan_inclusive_add(x << 32) + sub_group_reduce_max(x);
}

LANES(8) kernel void votes(global int *out) {
    int i = get_global_id(0);
    int vote = (sub_group_all(i < 11) != 0) * 10 + (sub_group_any(i < 11) != 0);
    out[i] = sub_group_broadcast(i, 3) * 100 + vote;
}

LANES(8) kernel void rotate_through_memory(global int *out) {
    local int slots[16];
    int i = get_local_id(0), x = i;
    for (int round = 0; round <= get_sub_group_id(); round++) {
        slots[i] = x;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        x = slots[(i & 8) + ((i + 1) & 7)];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
    }
    out[i] = x;
}
