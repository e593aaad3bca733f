kernel void sum_never_cleared(global int *p, global int *q) {
    int sum;
    for (int i = 0; i < 4; i++) sum += p[i];
    q[get_global_id(0)] = sum; // UNINITIALIZED sum
}

kernel void set_on_one_path(global int *p) {
    int found;
    if (get_global_id(0) < 60) found = 1;
    if (found) p[get_global_id(0)] = 1; // UNINITIALIZED found
}

kernel void unset_index(global int *p, global int *q) {
    int order[2];
    order[0] = 1;
    q[get_global_id(0)] = p[order[1]]; // UNINITIALIZED order
}

kernel void local_histogram_never_cleared(global int *p) {
    local int bins[4];
    atomic_inc(&bins[get_local_id(0) % 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    p[get_global_id(0)] = bins[0]; // UNINITIALIZED bins
}

kernel void local_memory_does_not_outlive_its_group(global int *p, local int *tile) {
    if (get_group_id(0) == 0) tile[get_local_id(0)] = 1;
    p[get_global_id(0)] = tile[get_local_id(0)]; // UNINITIALIZED tile
}

kernel void one_lane_unset(global uchar4 *p) {
    uchar4 colour;
    colour.xyz = 9;
    p[get_global_id(0)] = colour; // UNINITIALIZED colour
}

typedef struct { char tag; short value; } Entry;

kernel void one_member_unset(global Entry *p) {
    Entry entry;
    entry.tag = 1;
    p[get_global_id(0)] = entry; // UNINITIALIZED entry
}

float twice(float x) { return 2 * x; }

kernel void through_calls_and_builtins(global float *p) {
    float angle;
    float copies[2] = {twice(angle), 0};
    p[get_global_id(0)] = sin(copies[0]); // UNINITIALIZED angle
}

int stale(bool sets) {
    int values[2];
    if (sets) values[0] = 1;
    return values[0];
}

kernel void left_by_an_earlier_call(global int *p) {
    p[get_global_id(0)] = stale(true);
    p[get_global_id(0)] = stale(false); // UNINITIALIZED values
}

kernel void from_another_lane(global int *p) {
    int leader;
    if (get_sub_group_local_id() == 0) leader = 1;
    p[get_global_id(0)] = sub_group_broadcast(leader, 1); // UNINITIALIZED leader
}

kernel void one_bit_unset(global int *p) {
    int flags;
    flags |= 1;
    if (flags & 1) p[get_global_id(0)] = 1;
    if (flags & 2) p[get_global_id(0)] = 2; // UNINITIALIZED flags
}

kernel void as_a_coordinate(write_only image2d_t floats) {
    int y;
    if (get_global_id(0) == 0) write_imagef(floats, (int2)(0, y), 1.0f); // UNINITIALIZED y
}
