// cl_khr_subgroup_ballot. A sub-group has at most 32 lanes, so only a mask's first word is used.

static uint4 as_mask(uint lanes) {
    return (uint4)(lanes, 0, 0, 0);
}

static uint every_lane(void) {
    return ~0u >> (32 - get_max_sub_group_size());
}

static uint this_lane(void) {
    return 1u << get_sub_group_local_id();
}

static uint earlier_lanes(void) {
    return this_lane() - 1;
}

T sub_group_non_uniform_broadcast(T x, uint lane) {
    return __sub_group_shuffle(x, lane);
}

T sub_group_broadcast_first(T x) {
    return __sub_group_shuffle(x, ctz(__sub_group_ballot(true)));
}

uint4 sub_group_ballot(int predicate) {
    return as_mask(__sub_group_ballot(predicate != 0));
}

int sub_group_inverse_ballot(uint4 mask) {
    return (mask.x & this_lane()) != 0;
}

int sub_group_ballot_bit_extract(uint4 mask, uint index) {
    uint word = index < 64 ? (index < 32 ? mask.x : mask.y) : (index < 96 ? mask.z : mask.w);
    return (word >> (index & 31)) & 1;
}

uint sub_group_ballot_bit_count(uint4 mask) {
    return popcount(mask.x & every_lane());
}

uint sub_group_ballot_inclusive_scan(uint4 mask) {
    return popcount(mask.x & (earlier_lanes() | this_lane()));
}

uint sub_group_ballot_exclusive_scan(uint4 mask) {
    return popcount(mask.x & earlier_lanes());
}

uint sub_group_ballot_find_lsb(uint4 mask) {
    return ctz(mask.x & every_lane());
}

uint sub_group_ballot_find_msb(uint4 mask) {
    return 31 - clz(mask.x & every_lane());
}

uint4 get_sub_group_eq_mask(void) {
    return as_mask(this_lane());
}

uint4 get_sub_group_ge_mask(void) {
    return as_mask(every_lane() & ~earlier_lanes());
}

uint4 get_sub_group_gt_mask(void) {
    return as_mask(every_lane() & ~(earlier_lanes() | this_lane()));
}

uint4 get_sub_group_le_mask(void) {
    return as_mask(earlier_lanes() | this_lane());
}

uint4 get_sub_group_lt_mask(void) {
    return as_mask(earlier_lanes());
}
