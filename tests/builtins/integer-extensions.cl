/*!
# Intel's CPU runtime gives the same values.
[config]
name: cl_khr_integer_dot_product and cl_khr_extended_bit_ops

[test]
name: dot products of vectors
kernel_name: vectors
global_size: 4 0 0
arg_out: 0 buffer int8[4] 70 70 70 70 80 80 80 80 \
    65661 637 -32387 -32387 -2147417939 -2147482963 -2147483648 -2147483648 \
    260100 4 -1020 -1020 -1 -1 -1025 -1025 \
    65024 -65024 65024 -65024 -2147418672 2147418576 2147483647 2147418576
arg_in: 1 buffer uint[4] 0x1020304 0xff80017f 0xffffffff 0x80808080
arg_in: 2 buffer uint[4] 0x5060708 0x80ff7f02 0xffffffff 0x7f7f7f7f
arg_in: 3 buffer int[4] 10 -2147483600 -5 2147483600

[test]
name: packed dot products
kernel_name: packed
global_size: 4 0 0
arg_out: 0 buffer int8[4] 70 70 70 70 80 80 80 80 \
    65661 637 -32387 -32387 -2147417939 -2147482963 -2147483648 -2147483648 \
    260100 4 -1020 -1020 -1 -1 -1025 -1025 \
    65024 -65024 65024 -65024 -2147418672 2147418576 2147483647 2147418576
arg_in: 1 buffer uint[4] 0x1020304 0xff80017f 0xffffffff 0x80808080
arg_in: 2 buffer uint[4] 0x5060708 0x80ff7f02 0xffffffff 0x7f7f7f7f
arg_in: 3 buffer int[4] 10 -2147483600 -5 2147483600

[test]
name: fields of a char
kernel_name: char_fields
global_size: 5 0 0
arg_out: 0 buffer char4[5] -74 0 0 109 \
    73 -74 -74 109 \
    -50 6 6 109 \
    -74 1 -1 109 \
    -90 13 13 109
arg_in: 1 buffer uint2[5] 0 0  0 8  3 4  7 1  2 5
arg_in: 2 char -74
arg_in: 3 char 73

[test]
name: fields of a long
kernel_name: long_fields
global_size: 5 0 0
arg_out: 0 buffer long4[5] -7988465003031441937 0 0 -597899502893742967 \
    1085142330787605158 -7988465003031441937 -7988465003031441937 -597899502893742967 \
    6999514556857568751 9 -7 -597899502893742967 \
    -7988465003031441937 0 0 -597899502893742967 \
    -7988705507582620177 112394521950 -25044431522 -597899502893742967
arg_in: 1 buffer uint2[5] 0 0  0 64  60 4  64 0  13 37
arg_in: 2 long -7988465003031441937
arg_in: 3 long 1085142330787605158
!*/

kernel void vectors(global int8 *out, global uchar4 *p, global uchar4 *q, global int *total) {
    size_t i = get_global_id(0);
    uchar4 up = p[i], uq = q[i];
    char4 sp = as_char4(up), sq = as_char4(uq);
    int t = total[i];
    out[i] = (int8)(dot(up, uq), dot(sp, sq), dot(up, sq), dot(sp, uq),
                    dot_acc_sat(up, uq, (uint)t), dot_acc_sat(sp, sq, t),
                    dot_acc_sat(up, sq, t), dot_acc_sat(sp, uq, t));
}

kernel void packed(global int8 *out, global uint *ps, global uint *qs, global int *total) {
    size_t i = get_global_id(0);
    uint p = ps[i], q = qs[i];
    int t = total[i];
    out[i] = (int8)(dot_4x8packed_uu_uint(p, q), dot_4x8packed_ss_int(p, q),
                    dot_4x8packed_us_int(p, q), dot_4x8packed_su_int(p, q),
                    dot_acc_sat_4x8packed_uu_uint(p, q, t), dot_acc_sat_4x8packed_ss_int(p, q, t),
                    dot_acc_sat_4x8packed_us_int(p, q, t), dot_acc_sat_4x8packed_su_int(p, q, t));
}

kernel void char_fields(global char4 *out, global uint2 *fields, char base, char bits) {
    uint2 f = fields[get_global_id(0)];
    out[get_global_id(0)] = (char4)(bitfield_insert(base, bits, f.x, f.y),
                                    bitfield_extract_unsigned(base, f.x, f.y),
                                    bitfield_extract_signed(base, f.x, f.y), bit_reverse(base));
}

kernel void long_fields(global long4 *out, global uint2 *fields, long base, long bits) {
    uint2 f = fields[get_global_id(0)];
    long2 pair = (long2)(0, base);
    out[get_global_id(0)] = (long4)(bitfield_insert(pair, (long2)bits, f.x, f.y).y,
                                    bitfield_extract_unsigned(pair, f.x, f.y).y,
                                    bitfield_extract_signed(pair, f.x, f.y).y, bit_reverse(pair).y);
}
