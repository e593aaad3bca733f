/*!
[config]
name: selection
dimensions: 1

[test]
name: select tests a scalar against zero and a lane by its top bit
kernel_name: selects
global_size: 1 0 0
arg_out: 0 buffer float4[4] 1.0 -20.0 3.0 -40.0 1.0 -20.0 3.0 -40.0 -10.0 -20.0 3.0 0.0 \
        1.0 -20.0 3.0 -4.0
arg_in: 1 buffer int4[1] 1 -1 0 -2147483648

[test]
name: any and all
kernel_name: reduce
global_size: 3 0 0
arg_out: 0 buffer int8[3] 1 0 0 0 0 1 1 0 1 0 1 1 1 0 0 0 1 1 1 1 1 1 1 1
arg_in: 1 buffer char16[3] 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 -1 -1 -1 -1 0 0 0 0 0 0 0 0 0 0 0 \
        0 0 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128 -128

[test]
name: classes of doubles
kernel_name: classify
require_device_extensions: cl_khr_fp64
global_size: 2 0 0
arg_out: 0 buffer long4[12] -1 0 0 0 -1 -1 0 0 0 -1 0 0 0 -1 -1 0 -1 0 0 -1 1 1 1 1 0 0 -1 \
        0 -1 0 -1 -1 0 -1 -1 0 -1 -1 -1 -1 0 0 0 0 0 1 0 0
arg_in: 1 buffer double4[2] 1 -0.0 inf nan 1e-310 -inf -2.2250738585072014e-308 0

[test]
name: shuffles ignore the upper bits of the mask
kernel_name: shuffles
global_size: 1 0 0
arg_out: 0 buffer short8[2] 10 11 12 13 13 11 10 13 10 -11 12 -13 -13 11 -10 13
arg_in: 1 buffer ushort8[1] 0 5 2 7 65535 9 12 3
!*/

kernel void selects(global float4 *out, global const int4 *masks) {
    float4 a = (float4)(1, 2, 3, 4), b = -10 * a;
    int4 m = *masks;
    out[0] = select(a, b, m);
    out[1] = select(a, b, as_uint4(m));
    out[2] = (float4)(select(a.x, b.x, m.x), select(a.y, b.y, (uint)m.y), select(a.z, b.z, m.z), 0);
    out[3] = bitselect(a, b, as_float4(m));
}

kernel void reduce(global int8 *out, global const char16 *in) {
    char16 x = in[get_global_id(0)];
    out[get_global_id(0)] = (int8)(any(x), all(x), any(x.s012), all(x.s012), any(x.s0), all(x.sf),
                                   any(convert_long2(x.sef)), all(convert_short4(x.s0123)));
}

#ifdef cl_khr_fp64
kernel void classify(global long4 *out, global const double4 *in) {
    double4 x = in[get_global_id(0)];
    out += 6 * get_global_id(0);
    out[0] = isnormal(x);
    out[1] = isfinite(x);
    out[2] = signbit(x) & isordered(x, x);
    out[3] = islessgreater(x, x.wzyx);
    out[4] = isunordered(x, x.wzyx);
    out[5] = (long4)(isnormal(x.x), signbit(x.y), isinf(x.z), isnan(x.w));
}
#endif

kernel void shuffles(global short8 *out, global const ushort8 *mask) {
    short4 a = (short4)(10, 11, 12, 13);
    out[0] = shuffle(a, *mask);
    out[1] = shuffle2(a, -a, *mask);
}
