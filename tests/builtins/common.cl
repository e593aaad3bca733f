/*!
[config]
name: common
dimensions: 1

[test]
name: float, with scalar operands spread over the lanes
kernel_name: floats
global_size: 1 0 0
arg_out: 0 buffer float4[9] 0.0 0.25 0.75 1.0 1.0 1.0 1.25 3.5 -0.75 0.375 0.625 1.75 -2.0 \
        0.375 0.375 -2.0 0.0 1.0 1.0 1.0 0.0 0.15625 0.84375 1.0 -114.59156 14.323945 42.971836 \
        171.88734 -0.034906585 0.004363323 0.01308997 0.05235988 -1.0 1.0 0.0 0.0 tolerance 2 ulp
arg_in: 1 buffer float4[1] -2 0.25 0.75 3

[test]
name: double
kernel_name: doubles
require_device_extensions: cl_khr_fp64
global_size: 1 0 0
arg_out: 0 buffer double2[5] -28.64788975654116 14.32394487827058 -0.008726646259971648 \
        0.004363323129985824 0.15625 0.68359375 -0.75 0.625 0.0 1.0 tolerance 2 ulp
arg_in: 1 buffer double2[1] -0.5 0.25
!*/

kernel void floats(global float4 *out, global const float4 *in) {
    float4 x = *in;
    out[0] = clamp(x, 0.0f, 1.0f);
    out[1] = min(x, 0.5f) + max(x, x.wzyx);
    out[2] = mix(x, x.wzyx, 0.25f);
    out[3] = mix(x, x.wzyx, clamp(x, 0.0f, 1.0f));
    out[4] = step(0.25f, x);
    out[5] = smoothstep(0.0f, 1.0f, x);
    out[6] = degrees(x);
    out[7] = radians(x);
    out[8] = sign((float4)(x.xy, x.z - x.z, NAN));
}

#ifdef cl_khr_fp64
kernel void doubles(global double2 *out, global const double2 *in) {
    double2 x = *in;
    out[0] = degrees(x);
    out[1] = radians(x);
    out[2] = smoothstep(-1.0, 1.0, x);
    out[3] = mix(x, sign(x), 0.5);
    out[4] = step(x.yx, x);
}
#endif
