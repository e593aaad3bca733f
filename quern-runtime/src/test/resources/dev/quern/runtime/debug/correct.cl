// Correct kernels that look like buggy ones.

kernel void all_write_the_same_value(global int *flag, global int *p) {
    *flag = 1;
    p[get_global_id(0)] = *flag;
}

kernel void neighbouring_bytes(global uchar *p) {
    p[get_global_id(0)] += 1;
}

kernel void neighbouring_lanes(global int4 *p) {
    if (get_global_id(0) == 0) p->x = 5;
    if (get_global_id(0) == 1) p->y = 6;
}

kernel void under_a_lock(global int *p) {
    while (atomic_cmpxchg(&p[0], 0, 1) != 0) {}
    p[1] += 1;
    atomic_xchg(&p[0], 0);
}

kernel void last_group_gathers(global int *p, global int *finished) {
    local bool is_last;
    p[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) is_last = atomic_inc(finished) == 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last) p[get_local_id(0)] += p[32 + get_local_id(0)];
}

kernel void within_a_sub_group(global int *p, local int *tile) {
    tile[get_local_id(0)] = 1;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    p[get_global_id(0)] = tile[get_local_id(0) ^ 1];
}

kernel void all_return_before_the_barrier(void) {
    if (get_group_id(0) == 1) return;
    barrier(CLK_LOCAL_MEM_FENCE);
}

typedef struct { char tag; union { char small; short large; }; } Padded;

kernel void padding_is_no_value(global Padded *p, global int *as_bytes) {
    Padded entry;
    entry.tag = 1;
    entry.small = 2;
    p[get_global_id(0)] = entry;
    ((global Padded *)as_bytes)[get_global_id(0)] = entry;
}

kernel void three_lanes_copied_as_four(global char3 *p) {
    local char3 tile[32];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_copy(p + 32 * get_group_id(0), tile, 32, 0);
    wait_group_events(1, &copied);
}

kernel void unset_lanes_go_unused(global float *p) {
    float4 v;
    v.xy = 2;
    p[get_global_id(0)] = sin(v).x + pow(v, v).y + fmax(v, 0).x;
}

kernel void unset_value_is_not_chosen(global int *p) {
    int unset;
    p[get_global_id(0)] = select(unset, 3, 1) + (unset & 0);
}

kernel void word_built_from_bytes(global uint *p) {
    uint word;
    for (int i = 0; i < 4; i++) word = word << 8 | i;
    p[get_global_id(0)] = word;
}

kernel void only_the_source_sets_a_broadcast(global int *p) {
    int value;
    if (get_local_id(0) == 0) value = 1;
    p[get_global_id(0)] = work_group_broadcast(value, 0);
}

typedef struct __attribute__((packed)) { char tag; int value; } Packed;

kernel void packed_members_and_vector_loads(global Packed *p, global int *q) {
    q[get_global_id(0)] = p[1].value + vload4(0, (global int *)p + 1).y;
}

kernel void clamped_read_outside(read_only image2d_t floats, global float *p) {
    p[get_global_id(0)] = read_imagef(floats, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (int2)-1).x;
}

kernel void through_a_pipe(write_only pipe int out) {
    int value = 1;
    write_pipe(out, &value);
    reserve_id_t id = work_group_reserve_write_pipe(out, 32);
    write_pipe(out, id, get_local_id(0), &value);
    work_group_commit_write_pipe(out, id);
}

kernel void two_copies_in_flight(global int *p, local int *tile) {
    event_t events[2];
    for (int i = 0; i < 2; i++) events[i] = async_work_group_copy(tile + 16 * i, p, 16, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    wait_group_events(2, events);
}

typedef struct { int count; int items[1]; } List;

kernel void struct_ends_in_any_number(global List *list, global int *p) {
    p[get_global_id(0)] = list->items[get_local_id(0)];
}

kernel void address_past_a_row(global int *p) {
    int rows[2][2] = {{1, 2}, {3, 4}};
    for (int *at = &rows[0][0]; at < &rows[0][2]; at++) p[get_global_id(0)] += *at;
}

kernel void handed_on_through_two_flags(global int *p, global int *flags) {
    if (get_global_id(0) == 0) p[0] = 7, atomic_xchg(&flags[0], -1);
    if (get_global_id(0) == 20 && atomic_or(&flags[0], 0) < 0) atomic_xchg(&flags[1], -1);
    if (get_global_id(0) == 40 && atomic_or(&flags[1], 0) < 0) p[1] = p[0];
}

kernel void counted_after_the_lock(global int *p) {
    while (atomic_cmpxchg(&p[0], 0, 1) != 0) {}
    p[1] += 1;
    atomic_xchg(&p[0], 0);
    atomic_inc(&p[2]);
    atomic_inc(&p[3]);
}

kernel void one_lane_releases_for_its_sub_group(global int *p, global int *flags) {
    if (get_local_id(0) == 1) p[get_group_id(0)] = -1;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) atomic_xchg(&flags[get_group_id(0)], -1);
    if (get_local_id(0) == 16 && atomic_or(&flags[get_group_id(0)], 0) < 0) p[get_group_id(0)] = 2;
}

typedef struct {} Nothing;

kernel void elements_of_no_size(global int *p) {
    struct { Nothing none[2]; int value; } both = {.value = 1};
    both.none[get_local_id(0) % 2] = both.none[0];
    p[get_global_id(0)] = both.value;
}
