/*!
# Expected values are those of PoCL.
[config]
name: cl_ext_float_atomics
require_device_extensions: cl_ext_float_atomics
global_size: 512 0 0
local_size: 64 0 0

[test]
name: float in global memory
kernel_name: singles
arg_in: 0 buffer float[4] 0 0 0 -1000
arg_out: 0 buffer float[4] 12224 -256 -40 -1

[test]
name: double in local memory
kernel_name: doubles
require_device_extensions: cl_khr_fp64 cl_khr_int64_base_atomics
global_size: 128 0 0
arg_out: 0 buffer double[4] 6.8719478752e10 94.5 6.8719482848e10 190.5
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifndef __opencl_c_ext_fp32_global_atomic_add
#error the feature macro is missing
#endif

// Every partial sum is exact, so the order does not matter.
kernel void singles(global atomic_float *cells) {
    float x = get_global_id(0) * 0.25f - 40;
    atomic_fetch_add(&cells[0], x);
    atomic_fetch_sub_explicit(&cells[1], 0.5f, memory_order_relaxed);
    atomic_fetch_min(&cells[2], x);
    atomic_fetch_max_explicit(&cells[3], -fabs(x) - 1, memory_order_relaxed, memory_scope_device);
}

#if defined(cl_khr_fp64) && defined(cl_khr_int64_base_atomics)
#ifndef __opencl_c_ext_fp64_local_atomic_min_max
#error the feature macro is missing
#endif

kernel void doubles(global double2 *out) {
    local atomic_double sum, most;
    if (get_local_id(0) == 0) {
        atomic_init(&sum, 0.0);
        atomic_init(&most, -1.0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(&sum, 0x1p30 + get_global_id(0));
    atomic_fetch_max(&most, get_global_id(0) * 1.5);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) out[get_group_id(0)] = (double2)(atomic_load(&sum), atomic_load(&most));
}
#endif
