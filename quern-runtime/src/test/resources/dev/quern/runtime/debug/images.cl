constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void integers_read_as_floats(read_only image2d_t uints, global float *p) {
    p[get_global_id(0)] = read_imagef(uints, nearest, (int2)0).x; // IMAGE_MISUSE
}

kernel void unsigned_read_as_signed(read_only image2d_t uints, global int *p) {
    p[get_global_id(0)] = read_imagei(uints, (int2)0).x; // IMAGE_MISUSE
}

kernel void floats_written_as_integers(write_only image2d_t floats) {
    if (get_global_id(0) == 0) write_imageui(floats, (int2)0, 1); // IMAGE_MISUSE
}

kernel void integers_filtered(read_only image2d_t uints, global uint *p) {
    p[get_global_id(0)] = read_imageui(uints, linear, (float2)1.5f).x; // IMAGE_MISUSE
}

kernel void write_outside(write_only image2d_t floats) {
    write_imagef(floats, (int2)(get_global_id(0), 0), 1.0f); // IMAGE_MISUSE
}

kernel void unsampled_read_outside(read_only image2d_t floats, global float *p) {
    p[get_global_id(0)] = read_imagef(floats, (int2)(0, -1)).x; // IMAGE_MISUSE
}

kernel void all_write_one_texel(write_only image2d_t floats) {
    write_imagef(floats, (int2)0, (float)get_global_id(0)); // DATA_RACE
}
