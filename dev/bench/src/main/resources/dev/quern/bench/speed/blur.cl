constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// A Gaussian blur with a square mask of weights.
kernel void blur(read_only image2d_t in, write_only image2d_t out, constant float *mask, int radius)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));

    float4 sum = (float4)(0.0f);
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float weight = mask[(dy + radius) * (2 * radius + 1) + dx + radius];
            sum += weight * read_imagef(in, edge, at + (int2)(dx, dy));
        }
    }
    write_imagef(out, at, sum);
}
