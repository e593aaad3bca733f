/*!
[config]
name: geometric
dimensions: 1

[test]
name: products and lengths in every width
kernel_name: products
global_size: 2 0 0
arg_out: 0 buffer float[28] 4.0 -2.0 4.0 8.0 1.0 2.236068 3.7416575 5.477226 3.0 5.8309517 \
        5.91608 6.6332498 1.0 0.80178374 -3.5 -3.46875 -19.46875 -34.46875 0.5 0.559017 8.019507 \
        8.562272 7.5 7.5010414 12.500625 14.841349 -1.0 0.9975675 tolerance 4 ulp
arg_in: 1 buffer float4[2] 1 2 3 4 -0.5 0.25 8 -3
arg_in: 2 buffer float4[2] 4 -3 2 1 7 0.125 -2 5

[test]
name: cross
kernel_name: crosses
global_size: 2 0 0
arg_out: 0 buffer float4[4] 13.0 10.0 -11.0 0.0 -13.0 -10.0 11.0 9.0 -1.5 55.0 -1.8125 0.0 \
        1.5 -55.0 1.8125 9.0
arg_in: 1 buffer float4[2] 1 2 3 4 -0.5 0.25 8 -3
arg_in: 2 buffer float4[2] 4 -3 2 1 7 0.125 -2 5

[test]
name: lengths whose squares overflow or underflow
kernel_name: lengths
global_size: 5 0 0
arg_out: 0 buffer float[5] 5.0e30 5.0e-30 0.0 inf nan tolerance 2 ulp
arg_in: 1 buffer float2[5] 3e30 4e30 3e-30 -4e-30 0 0 inf 1 nan 1

[test]
name: directions of huge, tiny, zero and infinite vectors
kernel_name: directions
global_size: 6 0 0
arg_out: 0 buffer float2[6] 0.6 0.8 0.59999996 -0.8 0.6 0.8 0.0 0.0 -1.0 0.0 0.70710677 \
        0.70710677 tolerance 4 ulp
arg_in: 1 buffer float2[6] 3 4 3e30 -4e30 3e-30 4e-30 0 0 -inf 5 inf inf

[test]
name: fast forms
kernel_name: fast
global_size: 2 0 0
arg_out: 0 buffer float4[4] 0.18255615 0.3651123 0.54766846 0.7302246 5.477226 3.7416575 \
        2.828427 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 tolerance 8192 ulp
arg_in: 1 buffer float4[2] 1 2 3 4 0 0 0 0

[test]
name: double
kernel_name: doubles
require_device_extensions: cl_khr_fp64
global_size: 3 0 0
arg_out: 0 buffer double4[3] 0.6 0.8 5.0 10.0 0.6000000000000001 0.8 \
        4.9999999999999995e200 9.999999999999999e200 0.6 -0.8 5.0e-200 1.0e-199 tolerance 4 ulp
arg_in: 1 buffer double2[3] 3 4 3e200 4e200 3e-200 -4e-200
!*/

kernel void products(global float *out, global const float4 *ps, global const float4 *qs) {
    size_t i = get_global_id(0);
    float4 p = ps[i], q = qs[i];
    out += 14 * i;
    vstore4((float4)(dot(p.x, q.x), dot(p.xy, q.xy), dot(p.xyz, q.xyz), dot(p, q)), 0, out);
    vstore4((float4)(length(p.x), length(p.xy), length(p.xyz), length(p)), 1, out);
    vstore4((float4)(distance(p.x, q.x), distance(p.xy, q.xy), distance(p.xyz, q.xyz),
                     distance(p, q)), 2, out);
    out[12] = normalize(p.x);
    out[13] = normalize(p.xyz).z;
}

kernel void crosses(global float4 *out, global const float4 *p, global const float4 *q) {
    size_t i = get_global_id(0);
    out[2 * i] = cross(p[i], q[i]);
    out[2 * i + 1] = (float4)(cross(q[i].xyz, p[i].xyz), 9);
}

kernel void lengths(global float *out, global const float2 *p) {
    out[get_global_id(0)] = length(p[get_global_id(0)]);
}

kernel void directions(global float2 *out, global const float2 *p) {
    out[get_global_id(0)] = normalize(p[get_global_id(0)]);
}

kernel void fast(global float4 *out, global const float4 *ps) {
    size_t i = get_global_id(0);
    float4 p = ps[i];
    out[2 * i] = fast_normalize(p);
    out[2 * i + 1] = (float4)(fast_length(p), fast_length(p.xyz), fast_distance(p.xy, p.zw), 0);
}

#ifdef cl_khr_fp64
kernel void doubles(global double4 *out, global const double2 *ps) {
    double2 p = ps[get_global_id(0)];
    out[get_global_id(0)] = (double4)(normalize(p), length(p), distance(p, -p));
}
#endif
