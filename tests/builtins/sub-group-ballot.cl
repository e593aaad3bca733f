/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: cl_khr_subgroup_ballot
global_size: 8 0 0
local_size: 8 0 0

[test]
name: ballots and what can be asked of them
kernel_name: ballots
arg_out: 0 buffer uint8[8] 54 0 0 4 0 0 1 5  54 1 0 4 1 0 1 5  54 1 1 4 2 1 1 5  54 0 1 4 2 2 1 5 \
    54 1 0 4 3 2 1 5  54 1 1 4 4 3 1 5  54 0 1 4 4 4 1 5  54 0 0 4 4 4 1 5

[test]
name: masks
kernel_name: masks
arg_out: 0 buffer uint[40] 1 255 254 1 0 2 254 252 3 1 4 252 248 7 3 8 248 240 15 7 16 240 224 31 \
    15 32 224 192 63 31 64 192 128 127 63 128 128 0 255 127

[test]
name: all 32 lanes vote
kernel_name: full_width
global_size: 32 0 0
local_size: 32 0 0
arg_out: 0 buffer uint4[1] 4294967279 0 0 0

[test]
name: lanes part at a branch and meet after it
kernel_name: branches
arg_out: 0 buffer uint4[8] 218 1 8 255  218 1 8 255  36 20 50 255  218 1 8 255  218 1 8 255 \
    36 20 50 255  218 1 8 255  218 1 8 255

[test]
name: each trip of a loop has its own lanes
kernel_name: trips
arg_out: 0 buffer uint2[8] 0 255  170 255  84 255  170 255  84 255  43680 255  21568 255 \
    43680 255

[test]
name: calls from two places stay apart
kernel_name: calls
arg_out: 0 buffer uint[8] 1877 1792 1877 0 85 0 85 0
!*/

#define LANES(n) __attribute__((intel_reqd_sub_group_size(n)))

LANES(8) kernel void ballots(global uint8 *out) {
    uint lane = get_sub_group_local_id();
    uint4 votes = sub_group_ballot(lane % 3 != 0 && lane != 7);
    out[lane] = (uint8)(votes.x, sub_group_inverse_ballot(votes) != 0,
                        sub_group_ballot_bit_extract(votes, 7 - lane) != 0, sub_group_ballot_bit_count(votes),
                        sub_group_ballot_inclusive_scan(votes), sub_group_ballot_exclusive_scan(votes),
                        sub_group_ballot_find_lsb(votes), sub_group_ballot_find_msb(votes));
}

LANES(8) kernel void masks(global uint *out) {
    out += 5 * get_sub_group_local_id();
    out[0] = get_sub_group_eq_mask().x;
    out[1] = get_sub_group_ge_mask().x;
    out[2] = get_sub_group_gt_mask().x;
    out[3] = get_sub_group_le_mask().x;
    out[4] = get_sub_group_lt_mask().x;
}

LANES(32) kernel void full_width(global uint4 *out) {
    uint4 votes = sub_group_ballot(get_sub_group_local_id() != 4);
    if (get_sub_group_local_id() == 31) *out = votes;
}

LANES(8) kernel void branches(global uint4 *out) {
    uint lane = get_sub_group_local_id();
    uint4 seen;
    if (lane % 3 == 2) {
        seen.x = sub_group_ballot(1).x;
        seen.y = sub_group_broadcast_first(lane * 10);
        seen.z = sub_group_non_uniform_broadcast(lane * 10, 5);
    } else {
        seen.x = sub_group_ballot(lane > 0).x;
        seen.y = sub_group_broadcast_first(lane + 1);
        seen.z = sub_group_non_uniform_broadcast(lane + 1, 7);
    }
    seen.w = sub_group_ballot(1).x;
    out[lane] = seen;
}

LANES(8) kernel void trips(global uint2 *out) {
    uint lane = get_sub_group_local_id(), history = 0;
    for (uint trip = 0; trip < 1 + lane / 2; trip++) {
        if ((lane + trip) % 2 == 0) continue;
        history = history << 8 | sub_group_ballot(1).x;
    }
    out[lane] = (uint2)(history, sub_group_ballot(1).x);
}

uint company(uint salt) {
    return sub_group_ballot(salt != 0).x;
}

LANES(8) kernel void calls(global uint *out) {
    uint lane = get_sub_group_local_id(), seen = 0;
    if (lane < 3) seen = company(lane + 1) << 8;
    if (lane % 2 == 0) seen |= company(lane + 2);
    out[lane] = seen;
}
