/*!
[config]
name: clang-builtins
dimensions: 1

[test]
name: counting and moving bits
kernel_name: bits
global_size: 3 0 0
arg_out: 0 buffer ulong[48] 0 7 0 32 2 0 61389 4023233417 17279655951921914625 247 \
        4155757969 17848844570815808640 2596069112 253 16064359886828903100 1985229329 23 0 8 2 9 \
        1 1 65536 281474976710784 0 8388608 36028797018963969 4096 0 1155173304420532224 256 31 63 \
        0 1 0 1 256 16777216 72057594037927936 128 2147483648 9223372036854775808 16 32 \
        4503599627370496 1
arg_in: 1 buffer ulong[3] 0x0123456789abcdef 0x8000000000000100 1

[test]
name: the names of C
kernel_name: math
global_size: 1 0 0
arg_out: 0 buffer float[4] 1.5 -3.0 -3.0 6.0625
arg_in: 1 buffer float[1] -2.25
!*/

kernel void bits(global ulong *out, global const ulong *in) {
    ulong x = in[get_global_id(0)];
    uint w = x;
    out += 16 * get_global_id(0);
    out[0] = __builtin_clz(w);
    out[1] = __builtin_clzl(x);
    out[2] = __builtin_ctz(w);
    out[3] = __builtin_popcountl(x);
    out[4] = __builtin_ffs(w & ~1);
    out[5] = __builtin_parity(w);
    out[6] = __builtin_bswap16(w);
    out[7] = __builtin_bswap32(w);
    out[8] = __builtin_bswap64(x);
    out[9] = __builtin_bitreverse8(w);
    out[10] = __builtin_bitreverse32(w);
    out[11] = __builtin_bitreverse64(x);
    out[12] = __builtin_rotateleft32(w, 36);
    out[13] = __builtin_rotateright8(w, 3);
    out[14] = __builtin_rotateright64(x, 12);
    out[15] = __builtin_abs((int)w);
}

kernel void math(global float *out, global const float *in) {
    float x = *in;
    out[0] = __builtin_sqrtf(__builtin_fabsf(x));
    out[1] = __builtin_floorf(x);
    out[2] = __builtin_copysignf(3, x);
    out[3] = __builtin_fmaf(x, x, 1);
}
