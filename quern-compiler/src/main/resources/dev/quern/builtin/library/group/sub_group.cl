// Sub-group sizes, votes, reductions and scans. Lanes that do not reach a call are left out of it.

#include "combine.h"

#if NON_UNIFORM
#define FUNCTION(kind) CONCAT(sub_group_non_uniform_##kind, COMBINER)
#else
#define FUNCTION(kind) CONCAT(sub_group_##kind, COMBINER)
#endif

static uint group_items(void) {
    return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

static uint sub_groups_for(uint items) {
    return (items + get_max_sub_group_size() - 1) / get_max_sub_group_size();
}

uint get_sub_group_size(void) {
    uint most = get_max_sub_group_size();
    // With a known group size, this is a constant.
    if (group_items() % most == 0) return most;
    return min(most, group_items() - get_sub_group_id() * most);
}

uint get_num_sub_groups(void) {
    return sub_groups_for(group_items());
}

uint get_enqueued_num_sub_groups(void) {
    size_t plane = get_enqueued_local_size(0) * get_enqueued_local_size(1);
    return sub_groups_for((uint)(plane * get_enqueued_local_size(2)));
}

int sub_group_all(int predicate) {
    return __sub_group_ballot(predicate == 0) == 0;
}

int sub_group_any(int predicate) {
    return __sub_group_ballot(predicate != 0) != 0;
}

// For when the lanes that take part have no gaps: each step doubles the run that a lane has combined.
static T scan_by_doubling(T x) {
    uint lane = get_sub_group_local_id();
    for (uint distance = 1; distance < get_max_sub_group_size(); distance *= 2) {
        T below = __sub_group_shuffle(x, (lane - distance) & (get_max_sub_group_size() - 1));
        x = lane >= distance ? COMBINE(below, x) : x;
    }
    return x;
}

static T scan_one_by_one(T x, uint lanes) {
    T total = IDENTITY;
    for (; lanes != 0; lanes &= lanes - 1) {
        uint from = ctz(lanes);
        T value = __sub_group_shuffle(x, from);
        total = from <= get_sub_group_local_id() ? COMBINE(total, value) : total;
    }
    return total;
}

static T scan(T x, uint lanes) {
    if ((lanes & (lanes + 1)) == 0) return scan_by_doubling(x);
    return scan_one_by_one(x, lanes);
}

static uint highest(uint lanes) {
    return 31 - clz(lanes | 1);
}

// For a whole sub-group: each step halves the lanes that lane 0 still needs.
static T reduce_by_halving(T x) {
    for (uint distance = get_max_sub_group_size() / 2; distance > 0; distance /= 2) {
        T other = __sub_group_shuffle(x, get_sub_group_local_id() ^ distance);
        x = COMBINE(x, other);
    }
    return __sub_group_shuffle(x, 0);
}

T FUNCTION(reduce_)(T x) {
    uint lanes = __sub_group_ballot(true);
    if (popcount(lanes) == get_max_sub_group_size()) return reduce_by_halving(OPERAND(x));
    return __sub_group_shuffle(scan(OPERAND(x), lanes), highest(lanes));
}

T FUNCTION(scan_inclusive_)(T x) {
    return scan(OPERAND(x), __sub_group_ballot(true));
}

T FUNCTION(scan_exclusive_)(T x) {
    uint lanes = __sub_group_ballot(true);
    uint earlier = lanes & ((1u << get_sub_group_local_id()) - 1);
    T previous = __sub_group_shuffle(scan(OPERAND(x), lanes), highest(earlier));
    return earlier == 0 ? IDENTITY : previous;
}

T CONCAT(sub_group_clustered_reduce_, COMBINER)(T x, uint cluster) {
    uint lane = get_sub_group_local_id(), lanes = __sub_group_ballot(true);
    T own = OPERAND(x);
    if (popcount(lanes) == get_max_sub_group_size()) {
        for (uint distance = 1; distance < min(cluster, get_max_sub_group_size()); distance *= 2) {
            T other = __sub_group_shuffle(own, lane ^ distance);
            own = COMBINE(own, other);
        }
        return own;
    }
    T total = IDENTITY;
    for (; lanes != 0; lanes &= lanes - 1) {
        T value = __sub_group_shuffle(own, ctz(lanes));
        total = (ctz(lanes) ^ lane) < cluster ? COMBINE(total, value) : total;
    }
    return total;
}
