// The write_image functions. T is the image, U the coordinate. A write out of bounds is dropped.
#include "image.h"

static void write_texel(T image, int start, int4 size, int4 at, COLOR color) {
    if (!is_inside(at, size, AXES)) return;
    global void *texels = __image_data(image);
    int index = start + index_of(at, size);
#if IS_DEPTH
    __store_float(texels, index, ORDER(image), TYPE(image), (float4) color);
#elif FLOAT_TEXEL
    __store_float(texels, index, ORDER(image), TYPE(image), convert_float4(color));
#else
    __store_int(texels, index, ORDER(image), TYPE(image), as_int4(color));
#endif
}

#if WITH_LEVEL

void NAME(T image, U at, int level, COLOR color) {
    if ((uint) level >= (uint) MIP_LEVELS(image)) return;
    int start = level_start(image, level);
    write_texel(image, start, level_size(image, level), PADDED(int4, at), color);
}

#else

void NAME(T image, U at, COLOR color) {
    write_texel(image, 0, size_of(image), PADDED(int4, at), color);
}

#endif
