// Writes one texel.
#include "format.h"

// One store, so that a row of work-items can share a wide one.
static void store_words(global void *texels, int index, int bytes, uint4 words) {
    switch (bytes) {
    case 1:
        ((global uchar *) texels)[index] = words.x;
        break;
    case 2:
        ((global ushort *) texels)[index] = words.x;
        break;
    case 4:
        ((global uint *) texels)[index] = words.x;
        break;
    case 8:
        ((global uint2 *) texels)[index] = words.xy;
        break;
    default:
        ((global uint4 *) texels)[index] = words;
    }
}

// The channels that the order lacks land in bits that are not stored.
static uint4 pack(uint4 c, int bits) {
    switch (bits) {
    case 8:
        return (uint4)(c.x | c.y << 8 | c.z << 16 | c.w << 24, 0, 0, 0);
    case 16:
        return (uint4)(c.x | c.y << 16, c.z | c.w << 16, 0, 0);
    default:
        return c;
    }
}

// Each channel must already fit its bits.
static void store_rgba(global void *texels, int index, int order, int type, uint4 rgba) {
    uint4 channels = rgba;
    if ((order == CLK_BGRA) | (order == CLK_sBGRA)) channels = rgba.zyxw;
    if (order == CLK_A) channels = rgba.wwww;
    store_words(texels, index, texel_bytes(order, type), pack(channels, channel_bits(type)));
}

#if FLOAT_TEXEL

// NaN becomes 0.
static float4 saturate(float4 x) {
    x = x > 0 ? x : 0.0f;
    return x < 1 ? x : 1.0f;
}

// The curve is a least-squares fit in the fourth root, about 1, within 2e-6.
static float4 linear_to_srgb(float4 color) {
    float3 c = saturate(color).xyz;
    float3 d = sqrt(sqrt(c)) - 1;
    float3 p = mad(mad(mad(d, 0.0631497428f, 0.0789263546f), d, 0.0776031241f), d, -0.0486604236f);
    p = mad(mad(mad(p, d, 0.588259995f), d, 1.75842512f), d, 1);
    return (float4)(c < 0.0031308f ? c * 12.92f : p, color.w);
}

static uint4 to_unorm(float4 x, float most) {
    return as_uint4(convert_int4(rint(saturate(x) * most)));
}

static uint4 to_snorm(float4 x, int most) {
    float4 scaled = clamp(x == x ? x * (float) most : 0.0f, -most - 1.0f, (float) most);
    return as_uint4(convert_int4(rint(scaled)) & (2 * most + 1));
}

static uint4 encode(float4 x, int type) {
    switch (type) {
    case CLK_UNORM_INT8:
        return to_unorm(x, 255);
    case CLK_UNORM_INT16:
        return to_unorm(x, 65535);
    case CLK_SNORM_INT8:
        return to_snorm(x, 127);
    case CLK_SNORM_INT16:
        return to_snorm(x, 32767);
    case CLK_HALF_FLOAT:
        return convert_uint4(as_ushort4(convert_half4(x)));
    default:
        return as_uint4(x);
    }
}

void __store_float(global void *texels, int index, int order, int type, float4 color) {
    if (IS_SRGB(order)) color = linear_to_srgb(color);
    store_rgba(texels, index, order, type, encode(color, type));
}

#else

static uint4 saturate(int4 color, int type) {
    int bits = channel_bits(type);
    if (bits == 32) return as_uint4(color);
    int mask = (1 << bits) - 1;
    if (IS_SIGNED(type)) return as_uint4(clamp(color, ~(mask >> 1), mask >> 1) & mask);
    return min(as_uint4(color), (uint) mask);
}

void __store_int(global void *texels, int index, int order, int type, int4 color) {
    store_rgba(texels, index, order, type, saturate(color, type));
}

#endif
