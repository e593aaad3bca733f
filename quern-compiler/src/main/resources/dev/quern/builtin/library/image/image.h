// The facts about an image of type T. A file that includes this has DIMENSIONS (1 to 3), and AXES,
// which is one more for an array. Sizes and places are int4s with the layer as the last axis.
// A size's last lane is the distance from one row to the next.

// The numbers of dev.quern.abi.ImageField.
#define ORDER(image) __image_info(image, 0)
#define TYPE(image) __image_info(image, 1)
#define WIDTH(image) __image_info(image, 2)
#define HEIGHT(image) __image_info(image, 3)
#define DEPTH(image) __image_info(image, 4)
#define LAYERS(image) __image_info(image, 5)
#define MIP_LEVELS(image) __image_info(image, 6)
#define ROW_LENGTH(image) __image_info(image, 7)

#define IS_ARRAY (AXES > DIMENSIONS)
#if DIMENSIONS == 1
#define LAYER y
#else
#define LAYER z
#endif

// A coordinate of type U with zeros for the lanes that it lacks.
#if AXES == 1
#define PADDED(type, at) (type)(at, 0, 0, 0)
#elif AXES == 2
#define PADDED(type, at) (type)(at, 0, 0)
#else
#define PADDED(type, at) (at)
#endif

static int4 size_of(T image) {
    int4 size = (int4)(WIDTH(image), 1, 1, 1);
#if DIMENSIONS >= 2
    size.y = HEIGHT(image);
#endif
#if DIMENSIONS == 2 && !IS_ARRAY
    size.w = ROW_LENGTH(image);
#else
    size.w = size.x;
#endif
#if DIMENSIONS == 3
    size.z = DEPTH(image);
#endif
#if IS_ARRAY
    size.LAYER = LAYERS(image);
#endif
    return size;
}

static int4 level_size(T image, int level) {
    int4 size = max(size_of(image) >> level, 1);
#if IS_ARRAY
    size.LAYER = LAYERS(image);
#endif
    return size;
}

// The index of a mip level's first texel.
static int level_start(T image, int level) {
    int start = 0;
    for (int i = 0; i < level; i++) {
        int4 size = level_size(image, i);
        start += size.x * size.y * size.z;
    }
    return start;
}

static int index_of(int4 at, int4 size) {
#if AXES == 1
    return at.x;
#elif AXES == 2
    return at.y * size.w + at.x;
#else
    return (at.z * size.y + at.y) * size.w + at.x;
#endif
}

// Whether the first few axes of a place are inside the image.
static bool is_inside(int4 at, int4 size, int axes) {
    return ((uint) at.x < (uint) size.x) & ((axes < 2) | ((uint) at.y < (uint) size.y))
         & ((axes < 3) | ((uint) at.z < (uint) size.z));
}
