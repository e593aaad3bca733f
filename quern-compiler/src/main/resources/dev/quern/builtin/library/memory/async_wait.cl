// Each work-item has done its share of a copy at once, so waiting for it is a barrier.
void wait_group_events(int count, SPACE event_t *events) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
