/*!
# Expected values are those of Intel's CPU runtime, except that its work_group_all takes -2
# for false, where the specification takes any value but 0 for true.
[config]
name: work-group functions
clc_version_min: 20

[test]
name: sums, across sub-groups of which the last is short
kernel_name: sums
global_size: 37 0 0
local_size: 37 0 0
arg_out: 0 buffer int[37] repeat 35
arg_out: 1 buffer int[37] -3 -5 -4 2 4 4 4 6 12 13 11 8 6 7 13 15 15 15 17 23 24 22 19 17 18 24 26 \
    26 26 28 34 35 33 30 28 29 35
arg_out: 2 buffer int[37] 0 -3 -5 -4 2 4 4 4 6 12 13 11 8 6 7 13 15 15 15 17 23 24 22 19 17 18 24 \
    26 26 26 28 34 35 33 30 28 29

[test]
name: the first work-item of an exclusive scan gets the identity
kernel_name: identities
global_size: 3 0 0
local_size: 3 0 0
arg_out: 0 buffer long4[3] 2147483647 -2147483648 9223372036854775807 -9223372036854775808 \
    5 5 5 5  -4 5 -4 5
arg_out: 1 buffer ulong4[3] 4294967295 0 18446744073709551615 0  5 5 5 5 \
    5 4294967292 5 18446744073709551612
arg_out: 2 buffer float2[3] inf -inf  5 5  -4 5

[test]
name: reductions in a loop, in large groups of three dimensions
kernel_name: extremes
require_device_extensions: cl_khr_fp64
dimensions: 3
global_size: 20 7 5
local_size: 10 7 5
arg_out: 0 buffer double[8] 6.5 4971.5 6.5 4989.5 1.5 4995.5 10.5 4987.5

[test]
name: broadcasts
kernel_name: broadcasts
dimensions: 3
global_size: 6 2 2
local_size: 3 2 2
arg_out: 0 buffer int[24] 1406 1406 1406 1709 1709 1709 1406 1406 1406 1709 1709 1709 1406 1406 \
    1406 1709 1709 1709 1406 1406 1406 1709 1709 1709

[test]
name: broadcasts in one and two dimensions
kernel_name: flat_broadcasts
dimensions: 2
global_size: 20 1 0
local_size: 20 1 0
arg_out: 0 buffer float[20] repeat 188.5

[test]
name: votes
kernel_name: votes
global_size: 120 0 0
local_size: 40 0 0
arg_out: 0 buffer int2[3] 1 1  0 1  0 0
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void sums(global int *total, global int *inclusive, global int *exclusive) {
    int i = get_global_id(0), x = i * i % 11 - 3;
    total[i] = work_group_reduce_add(x);
    inclusive[i] = work_group_scan_inclusive_add(x);
    exclusive[i] = work_group_scan_exclusive_add(x);
}

kernel void identities(global long4 *signeds, global ulong4 *unsigneds, global float2 *floats) {
    int i = get_global_id(0), x = i == 1 ? -4 : 5;
    signeds[i] = (long4)(work_group_scan_exclusive_min(x), work_group_scan_exclusive_max(x),
                         work_group_scan_exclusive_min((long)x), work_group_scan_exclusive_max((long)x));
    unsigneds[i] = (ulong4)(work_group_scan_exclusive_min((uint)x), work_group_scan_exclusive_max((uint)x),
                            work_group_scan_exclusive_min((ulong)x), work_group_scan_exclusive_max((ulong)x));
    floats[i] = (float2)(work_group_scan_exclusive_min((float)x), work_group_scan_exclusive_max((float)x));
}

#ifdef cl_khr_fp64
kernel void extremes(global double *out) {
    for (int round = 0; round < 2; round++) {
        double x = (get_global_linear_id() * (7919 + round) + 13) % 10007 * 0.5;
        double least = work_group_reduce_min(x);
        double most = work_group_scan_inclusive_max(x);
        if (get_local_linear_id() == 300) vstore2((double2)(least, most), 2 * get_group_id(0) + round, out);
    }
}
#endif

kernel void broadcasts(global int *out) {
    int i = get_global_linear_id();
    out[i] = work_group_broadcast(i, 2, 0, 1) * 100 + work_group_broadcast(i, 0, 1, 0);
}

kernel void flat_broadcasts(global float *out) {
    float x = get_global_id(0) + 0.5f;
    out[get_global_id(0)] = work_group_broadcast(x, 18) * 10 + work_group_broadcast(x, 3, 0);
}

kernel void votes(global int2 *out) {
    int predicate = get_global_id(0) < 73 ? -2 : 0;
    int2 vote = (int2)(work_group_all(predicate) != 0, work_group_any(predicate) != 0);
    if (get_local_id(0) == 39) out[get_group_id(0)] = vote;
}
