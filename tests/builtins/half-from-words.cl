/*!
[config]
name: clspv's loads of halves from words
kernel_name: k

[test]
name: from each address space
arg_out: 0 buffer float2[3] 0.5 65504  1 -2  0.5 65504
arg_out: 1 buffer float4[2] 3 -0.25 0 2  1 -2 0.5 65504
arg_in: 2 buffer uint[4] 0xc0003c00 0x7bff3800 0xb4004200 0x40000000
!*/

kernel void k(global float2 *pairs, global float4 *quads, global const uint *in) {
    local uint shared[2];
    uint2 own = (uint2)(in[0], in[1]);
    shared[0] = in[0];
    pairs[0] = __clspv_vloada_half2(1, in);
    pairs[1] = __clspv_vloada_half2(0, shared);
    pairs[2] = __clspv_vloada_half2(1, (private uint *)&own);
    quads[0] = __clspv_vloada_half4(1, (global const uint2 *)in);
    quads[1] = __clspv_vloada_half4(0, &own);
}
