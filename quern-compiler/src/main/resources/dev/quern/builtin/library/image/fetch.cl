// Reads one texel. One that is not `inside` reads as stored zeros, which give the border colour.
#include "format.h"

// One load, so that a row of work-items can share a wide one.
static uint4 load_words(const global void *texels, int index, int bytes) {
    switch (bytes) {
    case 1:
        return (uint4)(((const global uchar *) texels)[index], 0, 0, 0);
    case 2:
        return (uint4)(((const global ushort *) texels)[index], 0, 0, 0);
    case 4:
        return (uint4)(((const global uint *) texels)[index], 0, 0, 0);
    case 8:
        return (uint4)(((const global uint2 *) texels)[index], 0, 0);
    default:
        return ((const global uint4 *) texels)[index];
    }
}

// The stored channels, zero-extended.
static uint4 load_channels(const global void *texels, int index, bool inside, int order, int type) {
    uint4 words = load_words(texels, index, texel_bytes(order, type));
    words = inside ? words : (uint4) 0;
    switch (channel_bits(type)) {
    case 8:
        return words.xxxx >> (uint4)(0, 8, 16, 24) & 0xFF;
    case 16:
        return words.xxyy >> (uint4)(0, 16, 0, 16) & 0xFFFF;
    default:
        return words;
    }
}

static int4 sign_extended(uint4 channels, int bits) {
    return as_int4(channels << (32 - bits)) >> (32 - bits);
}

// Channels that are not stored are zero already, apart from alpha.
static RESULT as_rgba(RESULT stored, int order) {
    switch (order) {
    case CLK_RGBA:
    case CLK_sRGBA:
        return stored;
    case CLK_BGRA:
    case CLK_sBGRA:
        return stored.zyxw;
    case CLK_A:
        return (RESULT)(0, 0, 0, stored.x);
    case CLK_INTENSITY:
        return stored.xxxx;
    case CLK_LUMINANCE:
        return (RESULT)(stored.xxx, 1);
    default:
        return (RESULT)(stored.xy, 0, 1);
    }
}

#if FLOAT_TEXEL

// x^2.4 is x^2 * sqrt(x)^0.8. The last factor is a least-squares fit about 1, within 5e-7.
static float3 srgb_to_linear(float3 c) {
    float3 x = mad(c - 1, 1 / 1.055f, 1);
    float3 d = sqrt(x) - 1;
    float3 p = mad(mad(mad(d, 0.129222915f, 0.208543062f), d, 0.170053706f), d, 0.0413506404f);
    p = mad(mad(mad(mad(p, d, 0.0432263277f), d, -0.0790096745f), d, 0.800029218f), d, 1);
    return c <= 0.04045f ? c * (1 / 12.92f) : x * x * p;
}

// Each product below is exactly 1 for the largest value.
static float4 decode(uint4 channels, int type) {
    switch (type) {
    case CLK_UNORM_INT8:
        return convert_float4(as_int4(channels)) * (1 / 255.0f);
    case CLK_UNORM_INT16:
        return convert_float4(as_int4(channels)) * (1 / 65535.0f);
    case CLK_SNORM_INT8:
        return convert_float4(max(sign_extended(channels, 8), -127)) * (1 / 127.0f);
    case CLK_SNORM_INT16:
        return convert_float4(max(sign_extended(channels, 16), -32767)) * (1 / 32767.0f);
    case CLK_HALF_FLOAT:
        return convert_float4(as_half4(convert_ushort4(channels)));
    default:
        return as_float4(channels);
    }
}

float4 __fetch_float(global void *texels, int index, bool inside, int order, int type) {
    float4 stored = decode(load_channels(texels, index, inside, order, type), type);
    if (IS_SRGB(order)) stored.xyz = srgb_to_linear(stored.xyz);
    return as_rgba(stored, order);
}

#else

int4 __fetch_int(global void *texels, int index, bool inside, int order, int type) {
    uint4 channels = load_channels(texels, index, inside, order, type);
    if (IS_SIGNED(type)) return as_rgba(sign_extended(channels, channel_bits(type)), order);
    return as_rgba(as_int4(channels), order);
}

#endif
