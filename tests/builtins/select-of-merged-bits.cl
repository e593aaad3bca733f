/*!
[config]
name: a merge of two words under a constant mask, as the arm of a select
dimensions: 1
global_size: 2 0 0

[test]
name: every spelling of the merge
kernel_name: merge
arg_in: 0 buffer uint[4] 0xf0f0f0f0 0xf0f0f0f0 0x0f0f1234 0x0f0f1234
arg_in: 1 buffer uint[2] 3 77
arg_out: 2 buffer uint4[2] 0x700ff070 0x8ff012b4 0x700ff070 0x700ff070 \
        0x0f0f1234 0x0f0f1234 0x0f0f1234 0x0f0f1234

[test]
name: odd powers keep the sign of the base
kernel_name: power
arg_in: 0 buffer float[2] -2 -2
arg_in: 1 buffer float[2] 3 2
arg_out: 2 buffer float[2] -8 4 tolerance 16 ulp
!*/

#define MASK 0x80ff0180u

kernel void merge(global uint *words, global uint *keys, global uint4 *out) {
    int i = get_global_id(0);
    uint x = words[i], a = words[i + 2], key = keys[i];
    bool chosen = key > 1 & key != 77 & x > 99;
    out[i] = (uint4)(chosen ? (a & MASK) | (x & ~MASK) : a,
                     chosen ? bitselect(a, x, MASK) : a,
                     chosen ? x ^ ((a ^ x) & MASK) : a,
                     chosen ? (a & MASK) + (x & ~MASK) : a);
}

kernel void power(global float *x, global float *y, global float *out) {
    int i = get_global_id(0);
    out[i] = pow(x[i], y[i]);
}
