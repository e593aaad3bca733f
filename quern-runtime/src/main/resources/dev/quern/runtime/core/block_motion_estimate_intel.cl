// The built-in kernel of cl_intel_motion_estimation. docs/resources.md lists what the extension
// leaves open and what is chosen here. Vectors are in quarters of a pixel.

typedef struct {
    uint mb_block_type;
    uint subpixel_mode;
    uint sad_adjust_mode;
    uint search_path_type;
} accelerator_intel_t;

typedef struct {
    int2 corner;
    int side;
    bool haar;
} Block;

typedef struct {
    int2 vector;
    int cost;
} Match;

#define MACROBLOCK 16

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static int pixel(read_only image2d_t image, int2 at) {
    return (int) (read_imagef(image, edge, at).x * 255 + 0.5f);
}

// The four pixels of a 2x2 cell, row by row.
static int4 cell(read_only image2d_t image, int2 at) {
    return (int4)(pixel(image, at), pixel(image, at + (int2)(1, 0)),
                  pixel(image, at + (int2)(0, 1)), pixel(image, at + 1));
}

static int4 moved_cell(read_only image2d_t image, int2 at, int2 vector) {
    at += vector >> 2;
    int2 part = vector & 3;
    int4 corner = cell(image, at);
    if ((part.x | part.y) == 0) return corner;
    int4 upper = corner * (4 - part.x) + cell(image, at + (int2)(1, 0)) * part.x;
    int4 lower = cell(image, at + (int2)(0, 1)) * (4 - part.x) + cell(image, at + 1) * part.x;
    return (upper * (4 - part.y) + lower * part.y + 8) >> 4;
}

static int cell_cost(int4 d, bool haar) {
    if (haar) {
        int2 sums = d.even + d.odd, steps = d.even - d.odd;
        d = (int4)(sums.x + sums.y, sums.x - sums.y, steps.x + steps.y, steps.x - steps.y);
    }
    uint4 sizes = abs(d);
    return (sizes.x + sizes.y + sizes.z + sizes.w) >> haar;
}

static int cost(read_only image2d_t src, read_only image2d_t ref, Block block, int2 vector) {
    int total = 0;
    for (int y = 0; y < block.side; y += 2) {
        for (int x = 0; x < block.side; x += 2) {
            int2 at = block.corner + (int2)(x, y);
            total += cell_cost(cell(src, at) - moved_cell(ref, at, vector), block.haar);
        }
    }
    return total;
}

// Of equal costs, the one nearest to the centre wins, and then the first in reading order.
static Match search(read_only image2d_t src, read_only image2d_t ref, Block block, int2 centre,
                    int2 radius, int step) {
    Match best = {centre, INT_MAX};
    int nearest = 0;
    for (int y = -radius.y; y <= radius.y; y++) {
        for (int x = -radius.x; x <= radius.x; x++) {
            int2 vector = centre + (int2)(x, y) * step;
            int found = cost(src, ref, block, vector);
            int away = abs(x) + abs(y);
            if (found < best.cost || (found == best.cost && away < nearest)) {
                best = (Match){vector, found};
                nearest = away;
            }
        }
    }
    return best;
}

static Match estimate(accelerator_intel_t modes, read_only image2d_t src, read_only image2d_t ref,
                      Block block, int2 predictor) {
    uint path = modes.search_path_type;
    int2 radius = path == 0 ? (int2) 2 : path == 1 ? (int2) 4 : (int2)(16, 12);
    Match best = {(predictor + 2) & ~3, 0};
    for (uint round = 0; round <= modes.subpixel_mode; round++) {
        best = search(src, ref, block, best.vector, radius, 4 >> round);
        radius = 1;
    }
    return best;
}

// The range is the region in pixels. The work-items at the start of every block's top row take a
// block each, so that neighbouring lanes have work. A tiny region has more blocks than those.
kernel void block_motion_estimate_intel(accelerator_intel_t accelerator,
                                        read_only image2d_t src_image,
                                        read_only image2d_t ref_image,
                                        global const short2 *prediction_motion_vector_buffer,
                                        global short2 *motion_vector_buffer,
                                        global ushort *residuals) {
    int2 origin = (int2)(get_global_offset(0), get_global_offset(1));
    int2 size = (int2)(get_global_size(0), get_global_size(1));
    int2 id = (int2)(get_global_id(0), get_global_id(1)) - origin;
    int split = accelerator.mb_block_type;
    int side = MACROBLOCK >> split;
    int2 macroblocks = (size + MACROBLOCK - 1) / MACROBLOCK;
    int2 blocks = macroblocks << split;
    if (id.y % side != 0) return;
    for (int y = id.y / side; y < blocks.y; y += (size.y + side - 1) / side) {
        for (int x = id.x; x < blocks.x; x += size.x) {
            int2 predictor = 0;
            if (prediction_motion_vector_buffer) {
                int macroblock = (y >> split) * macroblocks.x + (x >> split);
                predictor = convert_int2(prediction_motion_vector_buffer[macroblock]);
            }
            Block block = {origin + (int2)(x, y) * side, side, accelerator.sad_adjust_mode != 0};
            Match best = estimate(accelerator, src_image, ref_image, block, predictor);
            motion_vector_buffer[y * blocks.x + x] = convert_short2_sat(best.vector);
            if (residuals) residuals[y * blocks.x + x] = best.cost;
        }
    }
}
