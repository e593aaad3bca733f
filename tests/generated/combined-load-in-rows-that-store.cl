// On tolerant cpu:cache=0,lanes=8,rows=2: a load that was combined before rows made it recover had no period.
/*!
[config]
kernel_name: generated

[test]
dimensions: 2
global_size: 8 3 0
arg_in: 0 buffer uint[32] repeat 1 2 3 4 5 6 7 8
arg_in: 1 buffer uint[24] repeat 100
arg_out: 1 buffer uint[24] repeat 110 126
!*/

kernel void generated(const global uint *in, global uint *sums)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    sums[y * 8 + x] += in[4 * x] + in[4 * x + 1] + in[4 * x + 2] + in[4 * x + 3];
}
