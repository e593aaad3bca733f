// Work-group votes, broadcasts, reductions and scans. Each ends with a barrier, so that the next
// call can use the same local variable.

#include "combine.h"

// The largest work-group, in the smallest sub-groups.
#define MAX_SUB_GROUPS (4096 / 8)

int work_group_all(int predicate) {
    return work_group_reduce_min((int)(predicate != 0));
}

int work_group_any(int predicate) {
    return work_group_reduce_max((int)(predicate != 0));
}

static T share(T value, bool is_source) {
    local T slot;
    if (is_source) slot = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    T shared = slot;
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared;
}

#if DIMENSIONS == 1
T work_group_broadcast(T value, size_t x) {
    return share(value, get_local_linear_id() == x);
}
#elif DIMENSIONS == 2
T work_group_broadcast(T value, size_t x, size_t y) {
    return share(value, get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == 0);
}
#elif DIMENSIONS == 3
T work_group_broadcast(T value, size_t x, size_t y, size_t z) {
    return share(value, get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z);
}
#endif

// Combines the first `count` sub-groups. The last lane of each passes its sub-group's total.
static T combine_sub_groups(T total, uint count) {
    local T totals[MAX_SUB_GROUPS];
#ifdef cl_khr_subgroups
    if (get_sub_group_local_id() == get_sub_group_size() - 1) totals[get_sub_group_id()] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    T combined = IDENTITY;
    for (uint i = 0; i < count; i++) combined = COMBINE(combined, totals[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    // A sub-group is then one work-item, so the totals may take several rounds.
    T combined = IDENTITY;
    for (uint first = 0; first < get_num_sub_groups(); first += MAX_SUB_GROUPS) {
        if (get_sub_group_id() - first < MAX_SUB_GROUPS) totals[get_sub_group_id() - first] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint end = min(count, first + MAX_SUB_GROUPS);
        for (uint i = first; i < end; i++) combined = COMBINE(combined, totals[i - first]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    return combined;
}

T CONCAT(work_group_reduce_, COMBINER)(T x) {
    return combine_sub_groups(CONCAT(sub_group_scan_inclusive_, COMBINER)(x), get_num_sub_groups());
}

T CONCAT(work_group_scan_inclusive_, COMBINER)(T x) {
    T within = CONCAT(sub_group_scan_inclusive_, COMBINER)(x);
    return COMBINE(combine_sub_groups(within, get_sub_group_id()), within);
}

T CONCAT(work_group_scan_exclusive_, COMBINER)(T x) {
    T within = CONCAT(sub_group_scan_exclusive_, COMBINER)(x);
    return COMBINE(combine_sub_groups(COMBINE(within, x), get_sub_group_id()), within);
}
