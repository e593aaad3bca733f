/*!
# Expected values follow the specification. PoCL and Intel's CPU runtime have one flat address
# space, and never return null from these functions.
[config]
name: to_global, to_local, to_private and get_fence
clc_version_min: 20

[test]
name: a pointer that each work-item chooses
kernel_name: classify
global_size: 6 0 0
local_size: 6 0 0
arg_in: 0 buffer int[1] 7
arg_out: 1 buffer int4[6] 7 -1 -1 7  -1 20 -1 20  -1 -1 102 102  7 -1 -1 7  -1 20 -1 20 \
    -1 -1 105 105

[test]
name: fence flags, and null
kernel_name: fences
arg_out: 0 buffer int[3] repeat 1
!*/

int4 read_each_way(const int *p) {
    const global int *far = to_global(p);
    const local int *near = to_local(p);
    const private int *own = to_private(p);
    return (int4)(far ? *far : -1, near ? *near : -1, own ? *own : -1, *p);
}

kernel void classify(global int *in_global, global int4 *out) {
    local int in_local;
    int i = get_global_id(0), in_private = 100 + i;
    if (i == 0) in_local = 20;
    barrier(CLK_LOCAL_MEM_FENCE);
    int *choices[] = {in_global, &in_local, &in_private};
    out[i] = read_each_way(choices[i % 3]);
}

kernel void fences(global int *out) {
    local int near;
    int *nothing = 0;
    out[0] = get_fence((int *)out) == CLK_GLOBAL_MEM_FENCE;
    out[1] = get_fence((int *)&near) == CLK_LOCAL_MEM_FENCE;
    out[2] = to_global(nothing) == 0 && to_local(nothing) == 0;
}
