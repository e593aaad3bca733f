/*!
[config]
name: volatile-private-stops-reassociation
kernel_name: lost
build_options: -cl-fast-relaxed-math

[test]
name: the small term is rounded away
global_size: 4 0 0
arg_out: 0 buffer float[4] 0 0 0 0
arg_in: 1 buffer float[4] 1 1 1 1
!*/

// Compensated sums keep their rounding errors under fast math by going through a volatile variable.

kernel void lost(global float *out, global const float *ones)
{
    float one = ones[get_global_id(0)];
    float large = 0x1p24f * one, small = 0.75f * one;
    volatile float sum = large + small;
    out[get_global_id(0)] = sum - large;
}
