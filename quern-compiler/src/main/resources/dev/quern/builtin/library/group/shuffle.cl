// Shuffles between the lanes of a sub-group.

// Sub-group sizes are powers of two.
static T from_lane(T x, uint lane) {
    return __sub_group_shuffle(x, lane & (get_max_sub_group_size() - 1));
}

T sub_group_shuffle(T x, uint lane) {
    return from_lane(x, lane);
}

T sub_group_shuffle_xor(T x, uint mask) {
    return from_lane(x, get_sub_group_local_id() ^ mask);
}

T sub_group_shuffle_up(T x, uint delta) {
    return from_lane(x, get_sub_group_local_id() - delta);
}

T sub_group_shuffle_down(T x, uint delta) {
    return from_lane(x, get_sub_group_local_id() + delta);
}

T intel_sub_group_shuffle(T x, uint lane) {
    return from_lane(x, lane);
}

T intel_sub_group_shuffle_xor(T x, uint mask) {
    return from_lane(x, get_sub_group_local_id() ^ mask);
}

// Intel's relative shuffles see two values as one row of twice the sub-group's size.
T intel_sub_group_shuffle_up(T previous, T current, uint delta) {
    uint lane = get_sub_group_local_id();
    T near = from_lane(current, lane - delta);
    T far = from_lane(previous, lane - delta);
    return delta <= lane ? near : far;
}

T intel_sub_group_shuffle_down(T current, T next, uint delta) {
    uint source = get_sub_group_local_id() + delta;
    T near = from_lane(current, source);
    T far = from_lane(next, source);
    return source < get_max_sub_group_size() ? near : far;
}

T sub_group_rotate(T x, int delta) {
    return from_lane(x, get_sub_group_local_id() + delta);
}

T sub_group_clustered_rotate(T x, int delta, uint cluster) {
    uint lane = get_sub_group_local_id();
    return from_lane(x, (lane & -cluster) | ((lane + delta) & (cluster - 1)));
}
