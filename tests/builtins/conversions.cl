/*!
[config]
name: conversions
dimensions: 1

[test]
name: floats to integers
kernel_name: to_integers
global_size: 2 0 0
arg_out: 0 buffer int4[14] 2 -2 3 0 2 -2 4 -1 3 -2 4 0 2 -3 3 -1 2 0 4 0 2 -3 3 -1 3 0 4 0 \
        300 -2147483648 2147483647 0 300 -2147483648 2147483647 0 301 -2147483648 2147483647 0 300 \
        -2147483648 2147483647 0 255 0 255 0 300 -32768 32767 0 301 0 -1294967296 0
arg_in: 1 buffer float4[2] 2.5 -2.5 3.5 -0.75 300.5 -3e9 3e9 nan

[test]
name: integers to floats
kernel_name: to_floats
global_size: 1 0 0
arg_out: 0 buffer float4[8] 1.6777216e7 -1.677722e7 9.223372e18 -9.007199e15 1.6777216e7 \
        -1.6777218e7 9.2233715e18 -9.007199e15 1.6777218e7 -1.6777218e7 9.223372e18 -9.007199e15 \
        1.6777216e7 -1.677722e7 9.2233715e18 -9.0072e15 1.6777216e7 1.8446743e19 9.2233715e18 \
        1.8437736e19 1.6777218e7 1.8446744e19 9.223372e18 1.8437737e19 1.6777216e7 -1.6777218e7 \
        2.1474835e9 -2.1474836e9 1.6777216e7 4.2781898e9 4.294967e9 4.294967e9
arg_in: 1 buffer long4[1] 16777217 -16777219 9223372036854775807 -9007199254740993

[test]
name: between integers
kernel_name: saturate
global_size: 1 0 0
arg_out: 0 buffer long4[6] -128 127 -128 127 0 65535 0 65535 -129 70000 -2147483648 \
        2147483647 0 70000 0 4294967295 9223372036854775807 70000 9223372036854775807 4294967296 \
        127 112 0 0
arg_in: 1 buffer long4[1] -129 70000 -5000000000 4294967296

[test]
name: doubles to floats
kernel_name: narrow
require_device_extensions: cl_khr_fp64
global_size: 1 0 0
arg_out: 0 buffer float4[4] 0.1 -0.1 inf -0.0 0.099999994 -0.099999994 3.4028235e38 -0.0 \
        0.1 -0.099999994 inf -0.0 0.099999994 -0.1 3.4028235e38 -1.4e-45
arg_in: 1 buffer double4[1] 0.1 -0.1 1e300 -1e-300

[test]
name: doubles that round to the least normal floats, where subnormal ones may be flushed
kernel_name: outward
require_device_extensions: cl_khr_fp64
global_size: 1 0 0
arg_out: 0 buffer uint4[2] 0x00800000 0x00800000 0x00800000 0x00800001 \
        0x80800000 0x80800000 0x80800000 0x80800001
arg_in: 1 buffer double4[1] 0x1.fffffc0000001p-127 0x1.fffffep-127 0x1p-126 0x1.0000000000001p-126
!*/

kernel void to_integers(global int4 *out, global const float4 *in) {
    float4 x = in[get_global_id(0)];
    out += 7 * get_global_id(0);
    out[0] = convert_int4_sat(x);
    out[1] = convert_int4_sat_rte(x);
    out[2] = convert_int4_sat_rtp(x);
    out[3] = convert_int4_sat_rtn(x);
    out[4] = convert_int4(convert_uchar4_sat_rte(x));
    out[5] = convert_int4(convert_short4_sat_rtn(x));
    out[6] = as_int4(convert_uint4_sat_rtp(x));
}

kernel void to_floats(global float4 *out, global const long4 *in) {
    out[0] = convert_float4(*in);
    out[1] = convert_float4_rtz(*in);
    out[2] = convert_float4_rtp(*in);
    out[3] = convert_float4_rtn(*in);
    out[4] = convert_float4_rtz(as_ulong4(*in));
    out[5] = convert_float4_rtp(as_ulong4(*in));
    out[6] = convert_float4_rtz(convert_int4_sat(*in));
    out[7] = convert_float4_rtn(convert_uint4(*in));
}

kernel void saturate(global long4 *out, global const long4 *in) {
    out[0] = convert_long4(convert_char4_sat(*in));
    out[1] = convert_long4(convert_ushort4_sat(*in));
    out[2] = convert_long4(convert_int4_sat(*in));
    out[3] = convert_long4(convert_uint4_sat(*in));
    out[4] = convert_long4_sat(as_ulong4(*in));
    out[5] = convert_long4(convert_char4(*in));
}

#ifdef cl_khr_fp64
kernel void narrow(global float4 *out, global const double4 *in) {
    out[0] = convert_float4(*in);
    out[1] = convert_float4_rtz(*in);
    out[2] = convert_float4_rtp(*in);
    out[3] = convert_float4_rtn(*in);
}

kernel void outward(global uint4 *out, global const double4 *in) {
    out[0] = as_uint4(convert_float4_rtp(*in));
    out[1] = as_uint4(convert_float4_rtn(-*in));
}
#endif
