/*!
# Expected values are those of Intel's CPU runtime, except that it takes -0 for +0 in a
# compare-and-exchange, where the specification compares bits.
[config]
name: the atomic functions of OpenCL 2.0
clc_version_min: 20
global_size: 600 0 0
local_size: 60 0 0

[test]
name: fetch and modify
kernel_name: fetch
arg_in: 0 buffer int[7] 0 0 0 0 -1 0 0
arg_out: 0 buffer int[7] 179700 -1200 -592 7 -512 62 1968704

[test]
name: fetch and modify in 64 bits
kernel_name: fetch_wide
require_device_extensions: cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
arg_in: 0 buffer ulong[2] 0 0
arg_out: 0 buffer ulong[2] 197582239511347200 10790624707179708416

[test]
name: a compare-and-exchange loop on a float
kernel_name: float_sum
arg_in: 0 buffer float[1] 0.5
arg_out: 0 buffer float[1] 179700.5

[test]
name: a failed exchange reports what it found, and floats compare by their bits
kernel_name: exchange_results
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[8] 0 3 1 8 8 0 0 0

[test]
name: one work-item of each group wins a flag
kernel_name: flags
arg_out: 0 buffer int[10] repeat 3

[test]
name: load, store and exchange through generic pointers
kernel_name: generic_objects
require_device_extensions: cl_khr_fp64 cl_khr_int64_base_atomics
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer double[3] 2.5 0 0
arg_out: 0 buffer double[3] 5 12.5 20
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void fetch(global atomic_int *cells) {
    int i = get_global_id(0);
    atomic_fetch_add(&cells[0], i);
    atomic_fetch_sub_explicit(&cells[1], 2, memory_order_relaxed);
    atomic_fetch_min_explicit(&cells[2], 7 - i, memory_order_acq_rel, memory_scope_device);
    atomic_fetch_max(&cells[3], 7 - i);
    atomic_fetch_and(&cells[4], ~(1 << i % 9));
    atomic_fetch_or(&cells[5], 2 << i % 5);
    atomic_fetch_xor(&cells[6], i * 31337);
}

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
kernel void fetch_wide(global atomic_ulong *wide) {
    int i = get_global_id(0);
    atomic_fetch_add(&wide[0], (ulong)i << 40);
    atomic_fetch_max(&wide[1], (ulong)i << 54);
}
#endif

kernel void float_sum(global atomic_float *sum) {
    float seen = atomic_load_explicit(sum, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(
        sum, &seen, seen + get_global_id(0), memory_order_acq_rel, memory_order_relaxed)) {
    }
}

kernel void exchange_results(global int *out) {
    local atomic_int cell;
    local atomic_float real;
    atomic_init(&cell, 3);
    atomic_init(&real, 0.0f);
    int expected = 4;
    out[0] = atomic_compare_exchange_strong(&cell, &expected, 8);
    out[1] = expected;
    out[2] = atomic_compare_exchange_strong_explicit(
        &cell, &expected, 8, memory_order_seq_cst, memory_order_seq_cst, memory_scope_work_group);
    out[3] = atomic_load(&cell);
    out[4] = 1;
    out[5] = atomic_compare_exchange_strong(&cell, &out[4], 9);
    float negative_zero = -0.0f;
    out[6] = atomic_compare_exchange_strong(&real, &negative_zero, 1.0f);
    out[7] = signbit(negative_zero);
}

kernel void flags(global int *wins) {
    local atomic_flag flag;
    for (int round = 0; round < 3; round++) {
        if (get_local_id(0) == 0) atomic_flag_clear(&flag);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!atomic_flag_test_and_set_explicit(&flag, memory_order_acquire)) {
            atomic_inc(&wins[get_group_id(0)]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#if defined(cl_khr_fp64) && defined(cl_khr_int64_base_atomics)
double double_it(volatile atomic_double *object) {
    return atomic_exchange(object, 2 * atomic_load(object));
}

kernel void generic_objects(global atomic_double *cells) {
    local atomic_double near;
    atomic_store_explicit(&near, 10.0, memory_order_release, memory_scope_work_group);
    atomic_store(&cells[1], double_it(&cells[0]) + double_it(&near));
    atomic_store(&cells[2], atomic_load(&near));
}
#endif
