/*!
[config]
name: long-times-small-constants
clc_version_min: 12
kernel_name: scale
dimensions: 1

[test]
name: factors next to powers of two
global_size: 4 0 0
arg_out: 0 buffer long[16] 3 14 -3 40 -21 -98 21 -280 \
        12884901891 60129542158 -12884901891 171798691880 0 0 0 0
arg_in: 1 buffer long[4] 1 -7 4294967297 0
!*/

// Guards the shifts that stand for a product where vectors of longs cannot be multiplied.

kernel void scale(global long *out, global const long *in)
{
    size_t i = get_global_id(0);
    vstore4((long4)(in[i] * 3, in[i] * 14, in[i] * -3, in[i] * 40), i, out);
}
