// cl_khr_subgroup_non_uniform_vote. Only the lanes that reach a call take part in it.

static uint first_lane(void) {
    return ctz(__sub_group_ballot(true));
}

int sub_group_elect(void) {
    return get_sub_group_local_id() == first_lane();
}

int sub_group_non_uniform_all(int predicate) {
    return __sub_group_ballot(predicate == 0) == 0;
}

int sub_group_non_uniform_any(int predicate) {
    return __sub_group_ballot(predicate != 0) != 0;
}

int sub_group_non_uniform_all_equal(T x) {
    return __sub_group_ballot(x != __sub_group_shuffle(x, first_lane())) == 0;
}
