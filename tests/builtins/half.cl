/*!
[config]
name: half
require_device_extensions: cl_khr_fp16
dimensions: 1

[test]
name: geometric, common and relational functions of half
kernel_name: halves
global_size: 2 0 0
arg_out: 0 buffer float4[12] 0.19995117 0.39990234 -0.39990234 0.7998047 5.0 4.0 0.0 2.0 \
        1.0 2.0 -1.0 3.0 -1.0 0.0 -1.0 0.0 1.0 2.0 -2.0 4.0 1001.0 2002.0 -2002.0 4004.0 \
        0.83203125 -0.5546875 0.0 0.002773285 1.2021484 3.0 0.0 0.0 3.0 -1.0 0.0 3.0 0.0 -1.0 0.0 \
        -1.0 127.0 -128.0 0.0 100.0 65504.0 -65504.0 0.0 65504.0 tolerance 0.002
arg_in: 1 buffer float4[2] 1 2 -2 4 30000 -20000 0 100
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halves(global float4 *out, global const float4 *in) {
    half4 p = convert_half4(in[get_global_id(0)]);
    out += 6 * get_global_id(0);
    out[0] = convert_float4(normalize(p));
    out[1] = (float4)(length(p) / p.x, dot(sign(p), sign(p)), distance(p.xy, p.xy), max(p.y, p.z));
    out[2] = convert_float4(clamp(p, (half)-1, (half)3));
    out[3] = convert_float4(isless(p, p.wzyx));
    out[4] = convert_float4(convert_char4_sat(p));
    out[5] = convert_float4(convert_half4_rtz(convert_int4(p) * 1001));
}
