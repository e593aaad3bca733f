/*!
[config]
kernel_name: k
require_device_extensions: cl_amd_media_ops
[test]
name: aligned
global_size: 4 0 0
arg_out: 0 buffer float[4] 0 0 0 0
!*/
kernel void k(global float *p) { int i = get_global_id(0); p[i] = amd_bitalign(0u, 0u, i); }
