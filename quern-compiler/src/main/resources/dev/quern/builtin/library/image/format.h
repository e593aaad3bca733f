// The sizes of formats. Where a device knows the format, all of this folds to constants.

static int channel_count(int order) {
    switch (order) {
    case CLK_RGBA:
    case CLK_BGRA:
    case CLK_sRGBA:
    case CLK_sBGRA:
        return 4;
    case CLK_RG:
        return 2;
    default:
        return 1;
    }
}

static int channel_bits(int type) {
    switch (type) {
    case CLK_FLOAT:
    case CLK_SIGNED_INT32:
    case CLK_UNSIGNED_INT32:
        return 32;
    case CLK_SNORM_INT8:
    case CLK_UNORM_INT8:
    case CLK_SIGNED_INT8:
    case CLK_UNSIGNED_INT8:
        return 8;
    default:
        return 16;
    }
}

static int texel_bytes(int order, int type) {
    return channel_count(order) * channel_bits(type) >> 3;
}

#define IS_SRGB(order) ((order == CLK_sRGBA) | (order == CLK_sBGRA))
#define IS_SIGNED(type) ((type >= CLK_SIGNED_INT8) & (type <= CLK_SIGNED_INT32))
