kernel void never_waited_for(global int *p, local int *tile) {
    async_work_group_copy(tile, p, 32, 0); // ASYNC_COPY_MISUSE
}

kernel void second_never_waited_for(global int *p, local int *tile) {
    event_t event = async_work_group_copy(tile, p + 32 * get_group_id(0), 32, 0);
    wait_group_events(1, &event);
    async_work_group_strided_copy(p + 32 * get_group_id(0), tile, 16, 2, 0); // ASYNC_COPY_MISUSE
}

kernel void each_names_its_own_source(global int *p, local int *tile) {
    event_t event = async_work_group_copy(tile, p + get_local_id(0), 1, 0); // ASYNC_COPY_MISUSE
    wait_group_events(1, &event);
}

kernel void only_the_first_copies(global int *p, local int *tile) {
    event_t event = 0;
    if (get_local_id(0) == 0) event = async_work_group_copy(tile, p, 32, 0); // ASYNC_COPY_MISUSE
    wait_group_events(1, &event);
}
