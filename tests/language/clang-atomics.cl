/*!
[config]
name: clang's atomic builtins
global_size: 1 0 0

[test]
name: the oldest spelling
kernel_name: sync
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer int[2] 7 7
arg_out: 0 buffer int[1] 0

[test]
name: on plain objects
kernel_name: gnu
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer int[2] 7 7
arg_out: 0 buffer int[1] 0

[test]
name: on atomic objects
kernel_name: c11
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer int[2] 7 7
arg_out: 0 buffer int[1] 0

[test]
name: many work-items at once
kernel_name: contended
global_size: 1001 0 0
arg_in: 0 buffer int[2] 0 5
arg_out: 0 buffer int[2] 2002 -6
!*/

#include "check.h"

kernel void sync(global int *failed, int one, global int *p)
{
    local uint shared;
    shared = 0;
    CHECK(__sync_fetch_and_add(p, one) == 7 && __sync_sub_and_fetch_4(p, 2) == 6);
    CHECK(__sync_nand_and_fetch(p, 3) == ~2 && __sync_fetch_and_nand(p, -1) == ~2 && *p == 2);
    CHECK(__sync_fetch_and_min(p, -5) == 2 && __sync_or_and_fetch(p, 4) == -1);
    CHECK(__sync_fetch_and_umax(&shared, -2) == 0 && __sync_xor_and_fetch(&shared, -1) == 1);
    CHECK(!__sync_bool_compare_and_swap(p, 0, 9) && __sync_val_compare_and_swap(p, -1, 9) == -1);
    CHECK(__sync_val_compare_and_swap(p, 1, 2) == 9 && __sync_lock_test_and_set(p, one) == 9);
    __sync_synchronize();
    __sync_lock_release(p);
    CHECK(*p == 0);
}

kernel void gnu(global int *failed, int one, global int *p)
{
    int expected = 0, own = INT_MAX;
    CHECK(!__atomic_compare_exchange_n(p, &expected, 3, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
    CHECK(expected == 7 && __atomic_compare_exchange_n(p, &expected, 3, false, 5 * one, 0));
    CHECK(__atomic_load_n(p, __ATOMIC_CONSUME) == 3 && __atomic_exchange_n(p, 4, __ATOMIC_ACQ_REL) == 3);
    CHECK(__atomic_max_fetch(p, -9, __ATOMIC_RELAXED) == 4 && __atomic_fetch_and(p, 6, __ATOMIC_RELAXED) == 4);
    CHECK(__scoped_atomic_add_fetch(p, one, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP) == 5);
    CHECK(__hip_atomic_fetch_add(p, one, __ATOMIC_RELAXED, 4) == 5);
    CHECK(__atomic_add_fetch(&own, one, __ATOMIC_RELAXED) == INT_MIN && own == INT_MIN);
    __atomic_thread_fence(__ATOMIC_RELEASE);

    global float *real = (global float *)p + 1;
    float value = 1.5f, old;
    __atomic_store(real, &value, __ATOMIC_RELEASE);
    CHECK(__atomic_add_fetch(real, one, __ATOMIC_RELAXED) == 2.5f);
    __atomic_exchange(real, &value, &old, __ATOMIC_RELAXED);
    CHECK(old == 2.5f && !__atomic_compare_exchange(real, &old, &old, true, 0, 0) && old == 1.5f);
    __atomic_load(p, &expected, __ATOMIC_ACQUIRE);
    CHECK(expected == 6 && __atomic_always_lock_free(4, 0) && !__atomic_always_lock_free(32, 0));
}

kernel void c11(global int *failed, int one, global atomic_int *p)
{
    int expected = 3;
    __c11_atomic_init(p, 2);
    CHECK(__c11_atomic_fetch_add(p, one, __ATOMIC_RELAXED) == 2);
    CHECK(__c11_atomic_compare_exchange_strong(p, &expected, 8, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    CHECK(__opencl_atomic_fetch_min(p, 6, memory_order_relaxed, memory_scope_device) == 8);
    __opencl_atomic_store(p + 1, 4, memory_order_release, __OPENCL_MEMORY_SCOPE_WORK_GROUP);
    CHECK(__c11_atomic_load(p, __ATOMIC_ACQUIRE) == 6 && __c11_atomic_exchange(p + 1, 0, 0) == 4);
}

kernel void contended(global int *p)
{
    __sync_fetch_and_add(p, 2);
    __atomic_fetch_nand(p + 1, -1, __ATOMIC_RELAXED);
}
