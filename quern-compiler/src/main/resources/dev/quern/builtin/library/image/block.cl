// Intel's block reads and writes, which move an image's bytes with no conversion. T is the image,
// U a work-item's share of the block, and ELEMENT one lane of that.
#include "format.h"
#include "image.h"

#define ELEMENT_BYTES ((int) sizeof(ELEMENT))

// Neither a row nor a block read's x need be a multiple of the element's size.
typedef struct __attribute__((packed)) {
    ELEMENT value;
} unaligned;

static int row_bytes(T image) {
    return WIDTH(image) * texel_bytes(ORDER(image), TYPE(image));
}

static global uchar *row_of(T image, int y) {
    size_t first = y * ROW_LENGTH(image);
    return (global uchar *) __image_data(image) + first * texel_bytes(ORDER(image), TYPE(image));
}

// Outside the image, each byte is the same byte of the nearest texel.
static ELEMENT read_element(T image, int2 at) {
    int length = row_bytes(image);
    const global uchar *row = row_of(image, clamp(at.y, 0, HEIGHT(image) - 1));
    if (at.x >= 0 && at.x <= length - ELEMENT_BYTES) {
        return ((const global unaligned *) (row + at.x))->value;
    }
    int texel = texel_bytes(ORDER(image), TYPE(image));
    ELEMENT value = 0;
    for (int i = 0; i < ELEMENT_BYTES; i++) {
        int x = at.x + i;
        value |= (ELEMENT) row[clamp(x & -texel, 0, length - texel) + (x & (texel - 1))] << 8 * i;
    }
    return value;
}

// Bytes outside the image are dropped.
static void write_element(T image, int2 at, ELEMENT value) {
    if ((uint) at.y >= (uint) HEIGHT(image)) return;
    int length = row_bytes(image);
    global uchar *row = row_of(image, at.y);
    if (at.x >= 0 && at.x <= length - ELEMENT_BYTES) {
        ((global unaligned *) (row + at.x))->value = value;
        return;
    }
    for (int i = 0; i < ELEMENT_BYTES; i++) {
        if ((uint) (at.x + i) < (uint) length) row[at.x + i] = value >> 8 * i;
    }
}

// Where lane k of this work-item's share lies in a block, in bytes and rows.
static int2 place(int k, int width) {
    uint element = k * get_max_sub_group_size() + get_sub_group_local_id();
    return (int2)(element % width * ELEMENT_BYTES, element / width);
}

static int2 place_in_column(int k) {
    return (int2)(get_sub_group_local_id() * ELEMENT_BYTES, k);
}

#if U_LANES == 1
#define LANE(data, k) data
#else
#define LANE(data, k) data[k]
#endif

#if IS_MEDIA && IS_READ

U NAME(int2 corner, int width, int height, T image) {
    U data = 0;
    for (int k = 0; k < U_LANES; k++) LANE(data, k) = read_element(image, corner + place(k, width));
    return data;
}

#elif IS_MEDIA

void NAME(int2 corner, int width, int height, U data, T image) {
    for (int k = 0; k < U_LANES; k++) {
        int2 at = place(k, width);
        if (at.y < height) write_element(image, corner + at, LANE(data, k));
    }
}

#elif IS_READ

U NAME(T image, int2 corner) {
    U data = 0;
    for (int k = 0; k < U_LANES; k++) {
        LANE(data, k) = read_element(image, corner + place_in_column(k));
    }
    return data;
}

#else

void NAME(T image, int2 corner, U data) {
    for (int k = 0; k < U_LANES; k++) {
        write_element(image, corner + place_in_column(k), LANE(data, k));
    }
}

#endif
