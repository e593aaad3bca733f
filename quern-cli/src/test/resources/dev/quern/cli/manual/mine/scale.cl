/*!
[config]
kernel_name: k

[test]
name: by two
global_size: 4 0 0
arg_out: 0 buffer float[4] 2 4 6 8
!*/
kernel void k(global float *p) { int i = get_global_id(0); p[i] = 2 * (i + 1) - (i == 3); }
