/*!
[config]
name: integer texels keep their sign and saturate by it
dimensions: 1
global_size: 1 0 0

[test]
name: unsigned read
kernel_name: read_unsigned
arg_in: 0 image uchar4 255 128 1 0 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_out: 1 buffer uint4[2] 255 128 1 0 255 128 1 0

[test]
name: signed read
kernel_name: read_signed
arg_in: 0 image char4 -1 -128 127 0 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type SIGNED_INT8
arg_out: 1 buffer int4[2] -1 -128 127 0 -1 -128 127 0

[test]
name: unsigned write
kernel_name: write_unsigned
arg_in: 0 uint4 200 300 0xFFFFFFFF 0
arg_out: 1 image uchar4 200 255 255 0 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type UNSIGNED_INT8

[test]
name: signed write
kernel_name: write_signed
arg_in: 0 int4 200 -300 -1 0
arg_out: 1 image char4 127 -128 -1 0 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type SIGNED_INT8
!*/

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void read_unsigned(image2d_t image, global uint4 *out) {
    out[0] = read_imageui(image, (int2) 0);
    out[1] = read_imageui(image, edge, (float2) 7.5f);
}

kernel void read_signed(image2d_t image, global int4 *out) {
    out[0] = read_imagei(image, (int2) 0);
    out[1] = read_imagei(image, edge, (float2) 7.5f);
}

kernel void write_unsigned(uint4 texel, write_only image2d_t image) {
    write_imageui(image, (int2) 0, texel);
}

kernel void write_signed(int4 texel, write_only image2d_t image) {
    write_imagei(image, (int2) 0, texel);
}
