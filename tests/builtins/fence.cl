/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: fences

[test]
name: the last group to finish sees what every other group wrote
kernel_name: last_group_sums
global_size: 640 0 0
local_size: 16 0 0
arg_in: 0 buffer int[40] repeat 0
arg_in: 1 buffer int[1] 0
arg_out: 2 buffer int[1] 204480
!*/

kernel void last_group_sums(volatile global int *parts, global int *finished, global int *total) {
    local int part;
    if (get_local_id(0) == 0) part = 0;
    write_mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&part, (int)get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    parts[get_group_id(0)] = part;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    if (atomic_inc(finished) != get_num_groups(0) - 1) return;
    read_mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int i = 0; i < get_num_groups(0); i++) sum += parts[i];
    *total = sum;
}
