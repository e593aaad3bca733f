/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: async copies and prefetch

[test]
name: more elements than work-items, there and back
kernel_name: reverse_tiles
global_size: 8 0 0
local_size: 4 0 0
arg_in: 0 buffer short[20] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
arg_out: 1 buffer short[20] 10 9 8 7 6 5 4 3 2 1 20 19 18 17 16 15 14 13 12 11

[test]
name: strided, in a group of two dimensions, with a shared event
kernel_name: swap_columns
dimensions: 2
global_size: 2 3 0
local_size: 2 3 0
arg_in: 0 buffer float[12] 1 2 3 4 5 6 7 8 9 10 11 12
arg_out: 0 buffer float[12] 3 2 1 6 5 4 9 8 7 12 11 10

[test]
name: vectors of three are copied with their padding
kernel_name: triples
global_size: 5 0 0
local_size: 5 0 0
arg_in: 0 buffer uchar[8] 1 2 3 4 5 6 7 8
arg_out: 1 buffer uchar[8] 4 3 2 1 8 7 6 5
!*/

kernel void reverse_tiles(const global short *in, global short *out) {
    local short tile[10], reversed[10];
    size_t first = 10 * get_group_id(0);
    prefetch(in + first, 10);
    event_t loaded = async_work_group_copy(tile, in + first, 10, 0);
    wait_group_events(1, &loaded);
    for (size_t i = get_local_id(0); i < 10; i += get_local_size(0)) reversed[i] = tile[9 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t stored = async_work_group_copy(out + first, reversed, 10, 0);
    wait_group_events(1, &stored);
}

kernel void swap_columns(global float *matrix) {
    local float left[4], right[4];
    event_t both = async_work_group_strided_copy(left, matrix, 4, 3, 0);
    both = async_work_group_strided_copy(right, matrix + 2, 4, 3, both);
    wait_group_events(1, &both);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    event_t events[2];
    events[0] = async_work_group_strided_copy(matrix, right, 4, 3, 0);
    events[1] = async_work_group_strided_copy(matrix + 2, left, 4, 3, 0);
    wait_group_events(2, events);
}

kernel void triples(const global uchar3 *in, global uchar4 *out) {
    local uchar4 tile[2];
    event_t event = async_work_group_copy((local uchar3 *)tile, in, 2, 0);
    wait_group_events(1, &event);
    if (get_local_id(0) < 2) out[get_local_id(0)] = tile[get_local_id(0)].wzyx;
}
