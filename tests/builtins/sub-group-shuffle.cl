/*!
# Expected values are those of Intel's CPU runtime.
[config]
name: cl_khr_subgroup_shuffle and cl_khr_subgroup_shuffle_relative
global_size: 16 0 0
local_size: 16 0 0

[test]
name: by index and by mask, on narrow and wide types
kernel_name: permute
require_device_extensions: cl_khr_fp64
arg_out: 0 buffer char[16] -1 -4 -7 -2 -5 0 -3 -6 -9 -12 -15 -10 -13 -8 -11 -14
arg_out: 1 buffer double[16] 5.25 4.25 7.25 6.25 1.25 0.25 3.25 2.25 13.25 12.25 15.25 14.25 9.25 \
    8.25 11.25 10.25

[test]
name: up and down
kernel_name: slide
arg_out: 0 buffer ushort2[16] 0 60003  0 60004  60000 60005  60001 60006  60002 60007  60003 0 \
    60004 0  60005 0  0 60011  0 60012  60008 60013  60009 60014  60010 60015  60011 0  60012 0 \
    60013 0
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifdef cl_khr_fp64
__attribute__((intel_reqd_sub_group_size(8)))
kernel void permute(global char *narrow, global double *wide) {
    int i = get_global_id(0);
    narrow[i] = sub_group_shuffle((char)-i, (i * 3 + 1) % 8);
    wide[i] = sub_group_shuffle_xor(i + 0.25, 5);
}
#endif

__attribute__((intel_reqd_sub_group_size(8)))
kernel void slide(global ushort2 *out) {
    ushort x = 60000 + get_global_id(0);
    uint lane = get_sub_group_local_id();
    ushort up = sub_group_shuffle_up(x, 2), down = sub_group_shuffle_down(x, 3);
    out[get_global_id(0)] = (ushort2)(lane >= 2 ? up : 0, lane < 5 ? down : 0);
}
