/*!
[config]
name: Intel's sub-group functions on 8, 16 and 64 bits, and on local memory
require_device_extensions: cl_intel_subgroups_char cl_intel_subgroups_short cl_intel_subgroups_long
global_size: 8 0 0
local_size: 8 0 0

[test]
name: blocks of uchar
kernel_name: blocks_uc
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer uchar[128] repeat 0

[test]
name: blocks of ushort
kernel_name: blocks_us
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer ushort[128] repeat 0

[test]
name: blocks of uint
kernel_name: blocks_ui
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer uint[128] repeat 0

[test]
name: blocks of ulong
kernel_name: blocks_ul
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer ulong[128] repeat 0

[test]
name: one element a lane
kernel_name: increment
arg_out: 0 buffer ushort[8] 11 12 13 14 15 16 17 0
arg_in: 1 buffer ushort[8] 10 11 12 13 14 15 16 65535

[test]
name: shuffles and broadcasts
kernel_name: shuffles
arg_out: 0 buffer short4[8] -2100 201 3 1005 -1800 200 4 1005 -1500 203 5 1005 -1200 202 6 1005 \
    -900 205 7 1005 -600 204 0 1005 -300 207 -1 1005 0 206 -2 1005

[test]
name: reductions and scans keep to the type
kernel_name: sums
arg_out: 0 buffer int4[8] 60 -4 20000 -32768 60 -4 40000 -4 60 -4 60000 -3 60 -4 14464 -2 60 -4 \
    34464 -1 60 -4 54464 0 60 -4 8928 1 60 -4 28928 2
!*/

#define EIGHT_LANES __attribute__((intel_reqd_sub_group_size(8)))
#define EXPECT(condition) if (!(condition)) atomic_inc(failures)

// Element i of the block holds i, with the type's top bit set.
#define BLOCKS(suffix, type, lanes, top) \
    EIGHT_LANES kernel void blocks##suffix(global int *failures, global type *buffer) { \
        local type shared[8 * lanes]; \
        uint lane = get_sub_group_local_id(); \
        type##lanes share; \
        for (int k = 0; k < lanes; k++) share[k] = top | (8 * k + lane); \
        intel_sub_group_block_write##suffix##lanes(buffer, share); \
        intel_sub_group_block_write##suffix##lanes(shared, share); \
        barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); \
        for (int i = 0; i < 8 * lanes; i++) EXPECT(buffer[i] == (top | i) && shared[i] == (top | i)); \
        EXPECT(intel_sub_group_block_read##suffix(buffer + 16) == share.s2); \
        EXPECT(all(intel_sub_group_block_read##suffix##2(shared + 16) == share.s23)); \
        EXPECT(all(intel_sub_group_block_read##suffix##4(buffer) == share.s0123)); \
        EXPECT(all(intel_sub_group_block_read##suffix##lanes(shared) == share)); \
    }

BLOCKS(_uc, uchar, 16, 0x80)
BLOCKS(_us, ushort, 16, 0x8000)
BLOCKS(_ui, uint, 8, 0x80000000)
BLOCKS(_ul, ulong, 8, 0x8000000000000000)

EIGHT_LANES kernel void increment(global ushort *out, global const ushort *in) {
    intel_sub_group_block_write_us(out, intel_sub_group_block_read_us(in) + 1);
}

EIGHT_LANES kernel void shuffles(global short4 *out) {
    int i = get_global_id(0);
    out[i] = (short4)(intel_sub_group_shuffle((short16)(-300 * i), 7 - i).sf,
                      intel_sub_group_shuffle_xor((uchar3)(i + 200), 1).z,
                      intel_sub_group_shuffle_down((char)i, (char)-i, 3),
                      intel_sub_group_broadcast((ushort2)(i, 1000 + i), 5).y);
}

EIGHT_LANES kernel void sums(global int4 *out) {
    int i = get_global_id(0);
    out[i] = (int4)(intel_sub_group_reduce_add((uchar)(100 + i)),
                    intel_sub_group_reduce_min((char)(i - 4)),
                    intel_sub_group_scan_inclusive_add((ushort)20000),
                    intel_sub_group_scan_exclusive_max((short)(i - 4)));
}
