// Wraps a panorama around a point, so that its horizon becomes a little planet.
//
//   ./quern run examples/planet.cl planet=zeros:400x400 panorama=examples/panorama.png --save planet=planet.png

constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void wrap(write_only image2d_t planet, read_only image2d_t panorama)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 p = (convert_float2(pixel) + 0.5f) / get_image_width(planet) - 0.5f;
    float2 from = (float2)(atan2pi(p.x, -p.y) / 2, max(0.99f - 1.75f * length(p), 0.01f));
    write_imagef(planet, pixel, read_imagef(panorama, smooth, from));
}
