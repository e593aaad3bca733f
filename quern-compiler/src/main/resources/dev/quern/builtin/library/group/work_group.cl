// Work-group votes, broadcasts, reductions and scans. Each leaves its local variable free for the
// next call.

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

// Combines the sub-groups before this one, or all of them. The last lane of each passes its total.
static T combine_sub_groups(T total, bool all) {
    uint own = get_sub_group_id(), count = get_num_sub_groups();
    uint lane = get_sub_group_local_id(), last = get_sub_group_size() - 1;
#ifdef cl_khr_subgroup_shuffle
    // The first sub-group combines the totals, or replaces each with what comes before it.
    local T totals[MAX_SUB_GROUPS + 1];
    if (lane == last) totals[own] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own == 0) {
        T carried = IDENTITY;
        for (uint first = 0; first < count; first += get_max_sub_group_size()) {
            uint i = first + lane;
            T each = i < count ? totals[i] : IDENTITY;
            if (all) {
                carried = COMBINE(carried, CONCAT(sub_group_reduce_, COMBINER)(each));
                continue;
            }
            T before = COMBINE(carried, CONCAT(sub_group_scan_exclusive_, COMBINER)(each));
            if (i < count) totals[i] = before;
            carried = __sub_group_shuffle(COMBINE(before, each), last);
        }
        if (all && lane == 0) totals[MAX_SUB_GROUPS] = carried;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (all) return totals[MAX_SUB_GROUPS];
    T combined = totals[own];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#else
    // A sub-group may then be one work-item, so the totals may take several rounds.
    local T totals[MAX_SUB_GROUPS];
    T combined = IDENTITY;
    for (uint first = 0; first < count; first += MAX_SUB_GROUPS) {
        if (lane == last && own - first < MAX_SUB_GROUPS) totals[own - first] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint end = min(all ? count : own, first + MAX_SUB_GROUPS);
        for (uint i = first; i < end; i++) combined = COMBINE(combined, totals[i - first]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    return combined;
}

T CONCAT(work_group_reduce_, COMBINER)(T x) {
    return combine_sub_groups(CONCAT(sub_group_reduce_, COMBINER)(x), true);
}

T CONCAT(work_group_scan_inclusive_, COMBINER)(T x) {
    T within = CONCAT(sub_group_scan_inclusive_, COMBINER)(x);
    return COMBINE(combine_sub_groups(within, false), within);
}

T CONCAT(work_group_scan_exclusive_, COMBINER)(T x) {
    T within = CONCAT(sub_group_scan_exclusive_, COMBINER)(x);
    return COMBINE(combine_sub_groups(COMBINE(within, x), false), within);
}
