kernel void all_write_one_place(global int *p) {
    p[0] = get_global_id(0) + 1; // DATA_RACE
}

kernel void unguarded_sum(global int *p, global int *sum) {
    *sum += p[get_global_id(0)]; // DATA_RACE
}

kernel void shift_in_place(global int *p) {
    size_t i = get_global_id(0);
    int next = p[(i + 1) % 64]; // DATA_RACE
    p[i] = next; // DATA_RACE
}

kernel void no_barrier_before_reading(global int *p) {
    local int tile[32];
    size_t i = get_local_id(0);
    tile[i] = i; // DATA_RACE
    p[get_global_id(0)] = tile[i / 2]; // DATA_RACE
}

kernel void no_barrier_before_reuse(global int *p, local int *tile) {
    size_t i = get_local_id(0);
    for (int round = 0; round < 2; round++) {
        tile[i] = i + round; // DATA_RACE
        barrier(CLK_LOCAL_MEM_FENCE);
        p[get_global_id(0)] += tile[31 - i]; // DATA_RACE
    }
}

kernel void reduction_relies_on_lockstep(global int *p, local int *tile) {
    size_t i = get_local_id(0);
    tile[i] = p[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int half_size = 16; half_size > 0; half_size /= 2)
        if (i < half_size) tile[i] += tile[i + half_size]; // DATA_RACE
}

kernel void barrier_fences_the_wrong_memory(global int *p, global int *q) {
    size_t i = get_global_id(0);
    p[i] = -1; // DATA_RACE
    barrier(CLK_LOCAL_MEM_FENCE);
    q[i] = p[i ^ 1]; // DATA_RACE
}

kernel void barrier_does_not_span_groups(global int *p, global int *q) {
    size_t i = get_global_id(0);
    p[i] = -1; // DATA_RACE
    barrier(CLK_GLOBAL_MEM_FENCE);
    q[i] = p[i % 32]; // DATA_RACE
}

kernel void counter_cleared_without_barrier(global int *p) {
    local int count;
    if (get_local_id(0) == 0) count = 0; // DATA_RACE
    p[get_global_id(0)] = atomic_inc(&count); // DATA_RACE
}

kernel void total_read_without_barrier(global int *p, global int *total) {
    atomic_add(total, 1); // DATA_RACE
    if (get_global_id(0) == 63) p[0] = *total; // DATA_RACE
}

kernel void word_overlaps_bytes(global uchar *p) {
    if (get_global_id(0) == 0) *(global int *)p = -1; // DATA_RACE
    if (get_global_id(0) == 1) p[3] = 7; // DATA_RACE
}

kernel void one_buffer_passed_twice(global int *p, global int *same_as_p) {
    int value = p[63 - get_global_id(0)]; // DATA_RACE
    same_as_p[get_global_id(0)] = value; // DATA_RACE
}

kernel void copy_used_before_waiting(global int *p, global int *q, local int *tile) {
    event_t copied = async_work_group_copy(tile, p, 32, 0); // DATA_RACE
    q[get_global_id(0)] = tile[0]; // DATA_RACE
    wait_group_events(1, &copied);
}

kernel void sub_group_barrier_is_too_narrow(global int *p, local int *tile) {
    tile[get_local_id(0)] = 1; // DATA_RACE
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    p[get_global_id(0)] = tile[0]; // DATA_RACE
}

kernel void printing_hides_nothing(global int *p, global int *q) {
    if (get_global_id(0) == 0) p[0] = 5; // DATA_RACE
    printf("%d", 1);
    q[get_global_id(0)] = p[0]; // DATA_RACE
}

void put(global int *p, int value) {
    *p = value; // DATA_RACE
}

kernel void inside_a_function(global int *p) {
    put(p, get_global_id(0) + 1);
}

kernel void between_unrelated_atomics(global int *p, global int *counters) {
    int ticket = atomic_inc(&counters[0]);
    p[0] += ticket + 1; // DATA_RACE
    atomic_inc(&counters[1]);
}

kernel void each_takes_another_lock(global int *p) {
    local int locks[2];
    if (get_local_id(0) < 2) locks[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) >= 2) return;
    while (atomic_xchg(&locks[get_local_id(0)], 1)) {}
    p[0] += 1; // DATA_RACE
    atomic_xchg(&locks[get_local_id(0)], 0);
}
