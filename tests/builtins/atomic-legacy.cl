/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: atomic_ and atom_ functions, contended by many work-groups
global_size: 1000 0 0
local_size: 50 0 0

[test]
name: int in global memory
kernel_name: global_int
arg_in: 0 buffer int[9] 0 0 0 0 0 0 -1 0 0
arg_out: 0 buffer int[9] 499500 -3000 1000 -1000 -599 400 -1048576 2047 1805592

[test]
name: unsigned min and max in local memory
kernel_name: local_uint
global_size: 100 0 0
arg_out: 0 buffer uint[4] 56502658 4203543429 21581449 4260046087

[test]
name: 64 bits
kernel_name: wide
require_device_extensions: cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
arg_in: 0 buffer long[4] 0 0 0 0
arg_in: 1 buffer ulong[2] 0 0xFFFFFFFFFFFFFFFF
arg_out: 0 buffer long[4] 4290672328704000 -1098412116148224 1258874775286792 4294967296000
arg_out: 1 buffer ulong[2] 18014398509481984000 18014398509481984

[test]
name: every work-item gets its own ticket
kernel_name: tickets
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1000] repeat 0
arg_out: 1 buffer int[1000] repeat 1

[test]
name: old values of exchanges
kernel_name: exchanges
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[3] 5 0 0
arg_in: 1 buffer float[2] 1.5 0
arg_out: 0 buffer int[3] 6 9 55
arg_out: 1 buffer float[2] -2.25 1.5
!*/

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void global_int(global int *cells) {
    int i = get_global_id(0);
    atomic_add(&cells[0], i);
    atomic_sub(&cells[1], 3);
    atomic_inc(&cells[2]);
    atom_dec(&cells[3]);
    atomic_min(&cells[4], 400 - i);
    atomic_max(&cells[5], 400 - i);
    atomic_and(&cells[6], ~(1 << i % 20));
    atomic_or(&cells[7], 1 << i % 11);
    atomic_xor(&cells[8], i * 7919);
}

kernel void local_uint(global uint *out) {
    local uint least, most;
    if (get_local_id(0) == 0) {
        least = UINT_MAX;
        most = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint hash = (uint)(get_global_id(0) + 1) * 2654435761u;
    atomic_min(&least, hash);
    atom_max(&most, hash);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) vstore2((uint2)(least, most), get_group_id(0), out);
}

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
kernel void wide(global long *cells, global ulong *extremes) {
    long i = get_global_id(0);
    atom_add(&cells[0], i << 33);
    atom_min(&cells[1], -(i << 40));
    atom_xor(&cells[2], i * 0x123456789abL);
    for (long seen = 0, found; (found = atom_cmpxchg(&cells[3], seen, seen + (1L << 32))) != seen;) {
        seen = found;
    }
    atom_max(&extremes[0], (ulong)(i + 1) << 54);
    atom_min(&extremes[1], (ulong)(i + 1) << 54);
}
#endif

kernel void tickets(global int *next, global int *taken) {
    taken[atomic_inc(next)] += 1;
}

kernel void exchanges(global int *ints, global float *floats) {
    ints[1] = atomic_cmpxchg(&ints[0], 4, 100);
    ints[2] = atomic_cmpxchg(&ints[0], 5, 6) * 10 + atomic_xchg(&ints[1], 9);
    floats[1] = atomic_xchg(&floats[0], -2.25f);
}
