/*!
[config]
kernel_name: k

[test]
name: one
global_size: 4 0 0
arg_out: 0 buffer float[4] 1 2 3 4
!*/
kernel void k(global float *p) { int i = get_global_id(0); p[i] = i + 1; }
