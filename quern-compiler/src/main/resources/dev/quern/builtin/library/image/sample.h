// Addressing and filtering, as in section 8 of the OpenCL specification. `sampler` is the bits of
// dev.quern.abi.SamplerState, and `start` and `size` describe one mip level.
#include "image.h"

#define ADDRESSING 0x0E
#define MIRRORED_REPEAT_101 0x0A
#define MIP_LINEAR 0x40

#if FLOAT_TEXEL
#define TEXEL float4
#define FETCH __fetch_float
#else
#define TEXEL int4
#define FETCH __fetch_int
#endif

static int modulo(int i, int period) {
    int rest = i % period;
    return rest < 0 ? rest + period : rest;
}

// Brings any texel number into 0 to size - 1.
static int address(int i, int size, int sampler) {
    switch (sampler & (ADDRESSING | CLK_NORMALIZED_COORDS_TRUE)) {
    case CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE:
        // in_texels has left at most one texel on either side.
        return i < 0 ? size - 1 : i >= size ? 0 : i;
    case CLK_ADDRESS_REPEAT:
        return modulo(i, size);
    case CLK_ADDRESS_MIRRORED_REPEAT:
        i = modulo(i, 2 * size);
        return min(i, 2 * size - 1 - i);
    case MIRRORED_REPEAT_101:
    case MIRRORED_REPEAT_101 | CLK_NORMALIZED_COORDS_TRUE:
        i = modulo(i, max(2 * size - 2, 1));
        return min(i, 2 * size - 2 - i);
    default:
        return min(max(i, 0), size - 1);
    }
}

static TEXEL texel(T image, int start, int4 size, int sampler, int4 at) {
    bool inside = ((sampler & ADDRESSING) != CLK_ADDRESS_CLAMP) | is_inside(at, size, DIMENSIONS);
    at.x = address(at.x, size.x, sampler);
#if DIMENSIONS >= 2
    at.y = address(at.y, size.y, sampler);
#endif
#if DIMENSIONS == 3
    at.z = address(at.z, size.z, sampler);
#endif
#if IS_ARRAY
    at.LAYER = min(max(at.LAYER, 0), size.LAYER - 1);
#endif
    int index = start + index_of(at, size);
    return FETCH(__image_data(image), index, inside, ORDER(image), TYPE(image));
}

static float4 in_texels(float4 at, int4 size, int sampler) {
    if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return at;
    if ((sampler & ADDRESSING) == CLK_ADDRESS_REPEAT) at -= floor(at);
    if ((sampler & ADDRESSING) == CLK_ADDRESS_MIRRORED_REPEAT) at = fabs(at - 2 * rint(0.5f * at));
    return at * convert_float4(size);
}

// A coordinate that fits an int. NaN ends up far outside. Each line is one instruction on x86.
static float4 limited(float4 at) {
    at = at > -0x1p30f ? at : -0x1p30f;
    return at < 0x1p30f ? at : 0x1p30f;
}

// The texel at whole spatial coordinates, in the layer nearest to that of `at`.
static int4 cell(float4 whole, float4 at) {
#if IS_ARRAY
    whole.LAYER = rint(limited(at)).LAYER;
#endif
    return convert_int4(whole);
}

static float4 blend(float4 a, float4 b, float weight) {
    return mad(b, weight, a * (1 - weight));
}

static float4 along_x(T image, int start, int4 size, int sampler, int4 at, float4 weight) {
    return blend(texel(image, start, size, sampler, at),
                 texel(image, start, size, sampler, at + (int4)(1, 0, 0, 0)), weight.x);
}

static float4 along_xy(T image, int start, int4 size, int sampler, int4 at, float4 weight) {
    return blend(along_x(image, start, size, sampler, at, weight),
                 along_x(image, start, size, sampler, at + (int4)(0, 1, 0, 0), weight), weight.y);
}

static float4 along_xyz(T image, int start, int4 size, int sampler, int4 at, float4 weight) {
    return blend(along_xy(image, start, size, sampler, at, weight),
                 along_xy(image, start, size, sampler, at + (int4)(0, 0, 1, 0), weight), weight.z);
}

#if DIMENSIONS == 1
#define INTERPOLATE along_x
#elif DIMENSIONS == 2
#define INTERPOLATE along_xy
#else
#define INTERPOLATE along_xyz
#endif

// Integer texels are never blended.
static TEXEL sample(T image, int start, int4 size, int sampler, float4 at) {
    float4 u = in_texels(at, size, sampler);
#if FLOAT_TEXEL
    if (sampler & CLK_FILTER_LINEAR) {
        u = limited(u - 0.5f);
        float4 whole = floor(u);
        return INTERPOLATE(image, start, size, sampler, cell(whole, at), u - whole);
    }
#endif
    return texel(image, start, size, sampler, cell(floor(limited(u)), at));
}

static TEXEL sample_level(T image, int level, int sampler, float4 at) {
    return sample(image, level_start(image, level), level_size(image, level), sampler, at);
}

// Halfway between two levels, the nearest is the finer one.
static TEXEL sample_mipmap(T image, int sampler, float4 at, float lod) {
    int last = MIP_LEVELS(image) - 1;
    lod = fmin(fmax(lod, 0.0f), (float) last);
#if FLOAT_TEXEL
    if (sampler & MIP_LINEAR) {
        int level = (int) lod;
        return blend(sample_level(image, level, sampler, at),
                     sample_level(image, min(level + 1, last), sampler, at), lod - level);
    }
#endif
    return sample_level(image, (int) ceil(lod - 0.5f), sampler, at);
}
