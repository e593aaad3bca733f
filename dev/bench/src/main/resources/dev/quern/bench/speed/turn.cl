constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

// Rotates a picture about its centre, with bilinear filtering.
kernel void turn(read_only image2d_t in, write_only image2d_t out, float cosine, float sine)
{
    int x = get_global_id(0), y = get_global_id(1);
    float2 centre = (float2)(get_image_width(in), get_image_height(in)) * 0.5f;
    float2 p = (float2)(x + 0.5f, y + 0.5f) - centre;
    float2 from = (float2)(cosine * p.x - sine * p.y, sine * p.x + cosine * p.y) + centre;
    write_imagef(out, (int2)(x, y), read_imagef(in, smooth, from));
}
