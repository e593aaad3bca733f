/*!
# Expected values are those of Intel's CPU runtime, except that its logical_xor scan stays true once
# it is true, where the specification has an exclusive or.
[config]
name: non-uniform votes and arithmetic, clusters, rotations and extended types
global_size: 16 0 0
local_size: 16 0 0

[test]
name: votes
kernel_name: votes
arg_in: 0 buffer int8[16] repeat 0
arg_out: 0 buffer int8[16] 0 0 0 0 0 0 0 0 1 1 0 0 0 1 1 1 0 1 0 0 0 1 1 1 0 1 0 0 0 1 1 1 0 0 0 0 0 \
    0 0 0 0 1 0 0 0 1 1 1 0 1 0 0 0 1 1 1 0 1 0 0 0 1 1 1 0 0 0 0 0 0 0 0 1 1 1 0 1 1 1 0 0 1 1 0 1 1 1 \
    0 0 1 1 0 1 1 1 0 0 0 0 0 0 0 0 0 0 1 1 0 1 1 1 0 0 1 1 0 1 1 1 0 0 1 1 0 1 1 1 0

[test]
name: arithmetic
kernel_name: arithmetic
arg_in: 0 buffer int8[16] repeat 0
arg_out: 0 buffer int8[16] 0 0 0 0 0 0 0 0 19 8 1 1 32767 50 255 5 19 8 2 -1 4 100 254 5 0 0 0 0 0 0 \
    0 0 19 8 8 2 3 100 252 5 19 8 40 -8 1 100 248 5 0 0 0 0 0 0 0 0 19 8 24 40 0 100 248 5 56 5005 8 1 \
    32767 -112 255 10 0 0 0 0 0 0 0 0 56 5005 80 -8 -3 -12 247 10 56 5005 112 80 -5 38 245 10 0 0 0 0 0 \
    0 0 0 56 5005 176 -880 -6 38 244 10 56 5005 160 11440 -8 38 240 10 0 0 0 0 0 0 0 0

[test]
name: logic
kernel_name: logic
arg_in: 0 buffer int4[16] repeat 0
arg_out: 0 buffer int4[16] \
    1 1 0 0 3 1 1 0 0 0 0 0 11 1 1 0 27 1 0 0 59 1 1 0 123 1 1 0 251 1 0 0 256 1 1 1 768 1 1 1 0 0 0 \
    0 2816 1 0 1 6912 1 0 1 15104 0 1 1 31488 0 0 1 64256 0 0 1

[test]
name: clusters
kernel_name: clusters
arg_in: 0 buffer int4[16] repeat 0
arg_out: 0 buffer int4[16] 6 0 0 0 6 0 0 2 6 1 0 2 6 1 0 0 22 2 1 140 22 2 1 140 22 3 1 0 22 3 1 140 \
    38 4 1 880 38 4 1 0 38 5 1 880 38 5 1 880 54 6 1 0 54 6 1 182 54 7 1 182 54 7 1 0

[test]
name: rotations
kernel_name: rotations
arg_in: 0 buffer int2[16] repeat 0
arg_out: 0 buffer int2[16] 3 1 4 2 5 3 6 0 7 5 0 6 1 7 2 4 11 9 12 10 13 11 14 8 15 13 8 14 9 15 10 \
    12

[test]
name: extended types
kernel_name: extended_types
arg_in: 0 buffer int4[16] repeat 0
arg_out: 0 buffer int4[16] -5 -4 -32768 65534 -5 -4 0 65534 -5 -4 0 65534 -5 -4 0 65534 -5 -4 0 \
    65534 -5 -4 0 65534 -5 -4 0 65534 -5 -4 0 65534 -13 60 -32768 65526 -13 60 -8 65526 -13 60 -8 65526 \
    -13 60 -8 65526 -13 60 -8 65526 -13 60 -8 65526 -13 60 -8 65526 -13 60 -8 65526
!*/

__attribute__((intel_reqd_sub_group_size(8)))
kernel void votes(global int8 *out) {
    int i = get_global_id(0);
    if (i % 4 == 0) return;
    out[i] = (int8)(sub_group_elect() != 0, sub_group_non_uniform_all(i % 4) != 0, sub_group_non_uniform_all(i > 1) != 0,
        sub_group_non_uniform_any(i == 8) != 0, sub_group_non_uniform_any(i == 9) != 0, sub_group_non_uniform_all_equal(i % 4 != 0) != 0,
        sub_group_non_uniform_all_equal(i == 3 ? -0.0f : 0.0f) != 0, sub_group_non_uniform_all_equal((char)(i / 10)) != 0);
}

__attribute__((intel_reqd_sub_group_size(8)))
kernel void arithmetic(global int8 *out) {
    int i = get_global_id(0);
    if (i % 3 == 0) return;
    out[i] = (int8)(sub_group_non_uniform_reduce_add(i), sub_group_non_uniform_reduce_mul(i * 0.5f),
        sub_group_non_uniform_scan_inclusive_mul((uchar)i), sub_group_non_uniform_scan_exclusive_mul(-i),
        sub_group_non_uniform_scan_exclusive_min((short)(5 - i)), sub_group_non_uniform_scan_inclusive_max((char)(i * 50)),
        sub_group_non_uniform_scan_exclusive_and((uchar)~i), sub_group_non_uniform_reduce_xor((ulong)i << 40) >> 40);
}

__attribute__((intel_reqd_sub_group_size(8)))
kernel void logic(global int4 *out) {
    int i = get_global_id(0);
    if (i % 8 == 2) return;
    out[i] = (int4)(sub_group_non_uniform_scan_inclusive_or(1 << i), sub_group_non_uniform_scan_exclusive_logical_and(i - 12) != 0,
        sub_group_non_uniform_scan_inclusive_logical_xor(i % 3 ? 6 : 0) != 0, sub_group_non_uniform_reduce_logical_or(i & 8) != 0);
}

__attribute__((intel_reqd_sub_group_size(8)))
kernel void clusters(global int4 *out) {
    int i = get_global_id(0);
    int4 all = (int4)(sub_group_clustered_reduce_add(i, 4), sub_group_clustered_reduce_max(i * 0.5f, 2),
        sub_group_clustered_reduce_logical_and(i, 4) != 0, 0);
    if (i % 3 != 0) all.w = sub_group_clustered_reduce_mul(i, 4);
    out[i] = all;
}

__attribute__((intel_reqd_sub_group_size(8)))
kernel void rotations(global int2 *out) {
    int i = get_global_id(0);
    out[i] = (int2)(sub_group_rotate(i, 3), sub_group_clustered_rotate((short)i, 1, 4));
}

__attribute__((intel_reqd_sub_group_size(8)))
kernel void extended_types(global int4 *out) {
    int i = get_global_id(0);
    char3 triple = sub_group_broadcast((char3)(i, -i, 1), 5);
    out[i] = (int4)(triple.y, sub_group_reduce_add((char)(i * 9)), sub_group_scan_exclusive_max((short)-i),
        sub_group_broadcast((ushort)-i, 2));
}
