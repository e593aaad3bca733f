/*!
[config]
name: vector-data
dimensions: 1

[test]
name: three lanes, packed and aligned
kernel_name: threes
global_size: 2 0 0
arg_out: 0 buffer ushort[16] 15360 16385 49664 0 31744 2 17920 0 0 16384 17409 50688 31744 \
        4 18944 0
arg_in: 1 buffer float[7] 0 1 2.0009765625 -3 65519 1e-7 6

[test]
name: double rounds to half once
kernel_name: once
require_device_extensions: cl_khr_fp64
global_size: 1 0 0
arg_out: 0 buffer ushort[8] 15361 32768 15360 32768 15361 32768 15360 32769
arg_in: 1 buffer double2[1] 0x1.0020000001p0 -0x1p-200

[test]
name: every address space, at an odd element
kernel_name: spaces
global_size: 1 0 0
arg_out: 0 buffer int[9] 0 40 50 20 30 1 2 3 4
arg_in: 1 buffer int[5] 1 2 3 4 5
!*/

kernel void threes(global half *out, global const float *in) {
    size_t i = get_global_id(0);
    float3 x = vload3(i, in + 1);
    vstorea_half3_rtp(x, i, out);
    vstore_half3(2 * vloada_half3(i, out), i, out + 9);
}

#ifdef cl_khr_fp64
kernel void once(global half *out, global const double2 *in) {
    vstore_half2(*in, 0, out);
    vstore_half2_rtz(*in, 1, out);
    vstore_half2_rtp(*in, 2, out);
    vstore_half2_rtn(*in, 3, out);
}
#endif

kernel void spaces(global int *out, constant int *in) {
    local int shared[5];
    int own[5];
    vstore4(vload4(0, in + 1), 0, shared + 1);
    vstore4(10 * vload4(0, shared + 1), 0, own + 1);
    vstore8((int8)(vload2(1, own + 1), vload2(0, own + 1), vload4(0, in)), 0, out + 1);
}
