kernel void barrier_for_some(void) {
    if (get_local_id(0) < 4) barrier(CLK_LOCAL_MEM_FENCE); // DIVERGENT_BARRIER
}

kernel void return_before_barrier(void) {
    if (get_global_id(0) >= 50) return;
    barrier(CLK_LOCAL_MEM_FENCE); // DIVERGENT_BARRIER
}

kernel void one_in_each_branch(void) {
    if (get_local_id(0) % 2)
        barrier(CLK_LOCAL_MEM_FENCE); // DIVERGENT_BARRIER
    else
        barrier(CLK_LOCAL_MEM_FENCE); // DIVERGENT_BARRIER
}

kernel void uneven_loop(void) {
    for (size_t i = get_local_id(0); i < 40; i += 32)
        barrier(CLK_LOCAL_MEM_FENCE); // DIVERGENT_BARRIER
}

kernel void collective_for_some(void) {
    if (get_local_id(0) < 16) work_group_broadcast(1, 0); // DIVERGENT_BARRIER
}
