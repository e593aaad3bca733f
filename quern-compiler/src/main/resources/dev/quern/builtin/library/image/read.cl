// The read_image functions. T is the image, U the coordinate, and FORM one of these:
#define UNSAMPLED 0
#define WHOLE 1
#define SAMPLED 2
#define WITH_LEVEL 3
#define WITH_GRADIENTS 4
#include "sample.h"

#if IS_DEPTH
#define FINISH(texel) (texel).x
#else
#define FINISH(texel) CONVERT(RESULT, texel)
#endif

#if FORM == UNSAMPLED

RESULT NAME(T image, U at) {
    return FINISH(texel(image, 0, size_of(image), CLK_ADDRESS_NONE, PADDED(int4, at)));
}

#elif FORM == WHOLE

// An integer coordinate names a texel, whatever the sampler's filter and units.
RESULT NAME(T image, sampler_t sampler, U at) {
    int addressing = __sampler_bits(sampler) & ADDRESSING;
    return FINISH(texel(image, 0, size_of(image), addressing, PADDED(int4, at)));
}

#elif FORM == SAMPLED

RESULT NAME(T image, sampler_t sampler, U at) {
    return FINISH(sample(image, 0, size_of(image), __sampler_bits(sampler), PADDED(float4, at)));
}

#elif FORM == WITH_LEVEL

RESULT NAME(T image, sampler_t sampler, U at, float lod) {
    return FINISH(sample_mipmap(image, __sampler_bits(sampler), PADDED(float4, at), lod));
}

#else

#if DIMENSIONS == 1
#define GRADIENT float
#define SPATIAL(gradient) (float3)(gradient, 0, 0)
#elif DIMENSIONS == 2
#define GRADIENT float2
#define SPATIAL(gradient) (float3)(gradient, 0)
#else
#define GRADIENT float4
#define SPATIAL(gradient) (gradient).xyz
#endif

// The level is the one in which the longer of the two steps spans a texel.
RESULT NAME(T image, sampler_t sampler, U at, GRADIENT along_row, GRADIENT along_column) {
    int bits = __sampler_bits(sampler);
    float3 scale = 1;
    if (bits & CLK_NORMALIZED_COORDS_TRUE) scale = convert_float4(size_of(image)).xyz;
    float3 a = SPATIAL(along_row) * scale, b = SPATIAL(along_column) * scale;
    float lod = 0.5f * log2(fmax(dot(a, a), dot(b, b)));
    return FINISH(sample_mipmap(image, bits, PADDED(float4, at), lod));
}

#endif
