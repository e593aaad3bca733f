// Kernels whose bindings Intel's compiler must number as Quern does.

constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void mixed(write_only image2d_t w, global float4 *out, image3d_t v, sampler_t s,
                  image2d_t a, constant float4 *c, sampler_t u, image1d_t unused) {
    int i = get_global_id(0);
    float4 at = c[i];
    out[i] = read_imagef(v, s, at) + read_imagef(a, u, at.xy) + read_imagef(a, tiled, at.zw)
           + read_imagef(a, border, at.yz) + read_imagef(v, border, at.wzyx);
    write_imagef(w, (int2)(i, 0), at);
}

kernel void every_shape(image2d_array_depth_t a, image2d_array_t b, image1d_array_t c, image3d_t d,
                        image2d_depth_t e, image2d_t f, image1d_buffer_t g, image1d_t h,
                        global float4 *out) {
    int i = get_global_id(0);
    out[i] = read_imagef(a, (int4) i) + read_imagef(b, (int4) i) + read_imagef(c, (int2) i)
           + read_imagef(d, (int4) i) + read_imagef(e, (int2) i) + read_imagef(f, (int2) i)
           + read_imagef(g, i) + read_imagef(h, i);
}

kernel void writers(write_only image3d_t a, read_write image2d_t b, constant int *c, float scale,
                    write_only image1d_t d, local int *shared, global int *e, image2d_t f) {
    int i = get_global_id(0);
    shared[get_local_id(0)] = c[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    e[i] = shared[0];
    write_imagef(a, (int4) i, read_imagef(b, (int2) i) * scale);
    write_imagef(b, (int2) i, read_imagef(f, (int2) i));
    write_imagei(d, i, (int4) i);
}

static float4 look_up(image2d_t image, sampler_t sampler, float2 at) {
    return read_imagef(image, sampler, at);
}

kernel void through_helpers(global float4 *data, image2d_t second, image2d_t first) {
    int i = get_global_id(0);
    float4 at = data[i];
    sampler_t again = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    data[i] = look_up(first, edge, at.xy) + look_up(second, tiled, at.zw)
            + look_up(second, again, at.yx);
}

__attribute__((intel_reqd_sub_group_size(16)))
kernel void media_blocks(image2d_t plain, image2d_t from, write_only image2d_t to,
                         global uint *out) {
    int2 corner = (int2)(get_group_id(0) * 16, get_image_height(from) - 4);
    uchar4 block = intel_sub_group_media_block_read_uc4(corner, 16, 4, from);
    intel_sub_group_media_block_write_uc4(corner, 16, 4, block, to);
    out[get_global_id(0)] = intel_sub_group_block_read(plain, corner)
                          + read_imageui(plain, corner).x;
}

__attribute__((intel_reqd_sub_group_size(16)))
kernel void motion(image2d_t plain, global uint *out, image2d_t source, image2d_t reference) {
    sampler_t accelerator = CLK_AVC_ME_INITIALIZE_INTEL;
    intel_sub_group_avc_ime_payload_t payload = intel_sub_group_avc_ime_initialize(
        (ushort2)(get_group_id(0) * 16, 0), CLK_AVC_ME_PARTITION_MASK_16x16_INTEL,
        CLK_AVC_ME_SAD_ADJUST_MODE_NONE_INTEL);
    payload = intel_sub_group_avc_ime_set_single_reference(
        (short2) 0, CLK_AVC_ME_SEARCH_WINDOW_EXHAUSTIVE_INTEL, payload);
    intel_sub_group_avc_ime_result_t result =
        intel_sub_group_avc_ime_evaluate_with_single_reference(source, reference, accelerator,
                                                               payload);
    out[get_global_id(0)] = intel_sub_group_avc_ime_get_motion_vectors(result)
                          + read_imageui(plain, (int2) 0).x;
}

kernel void erode_2d_intel(image2d_t image, sampler_t operation, global uint *out) {
    local uint result[8];
    intel_work_group_va_erode_64x4(result, (float2) 0.5f, image, operation);
    out[get_global_id(0)] = result[get_local_id(0) & 7];
}

kernel void convolve_2d_intel(image2d_t image, sampler_t operation, global short *out) {
    local short result[64];
    intel_work_group_va_convolve_16x4(result, (float2) 0.5f, image, operation);
    out[get_global_id(0)] = result[get_local_id(0) & 63];
}

kernel void slices(image3d_t whole, image3d_t chosen, image3d_t between, image3d_t unread,
                   global float4 *data) {
    int i = get_global_id(0);
    float4 at = data[i];
    data[i] = read_imagef(whole, edge, (float4)(at.xy, i, 0))
            + read_imagef(chosen, edge, (float4)(at.xy, at.w > 0 ? 2.0f : (float) i, 0))
            + read_imagef(between, edge, at);
}

constant float weights[] = {1, 4, 6, 4, 1, 9, 2, 7};

kernel void constant_table(write_only image2d_t w, global int *data, image2d_t r) {
    int i = get_global_id(0);
    write_imagef(w, (int2) i, read_imagef(r, (int2) i) * weights[data[i]]);
}

kernel void private_array(write_only image2d_t w, global int *data) {
    int counts[4096];
    for (int i = 0; i < data[0]; i++) counts[data[i]] = i;
    write_imagei(w, (int2) get_global_id(0), counts[data[get_global_id(0)]]);
}

global int total;

kernel void global_variable(write_only image2d_t w, global int *data) {
    write_imagei(w, (int2) get_global_id(0), atomic_add(&total, data[0]));
}

kernel void prints(write_only image2d_t w, global int *data) {
    printf("%d\n", data[0]);
    write_imagei(w, (int2) get_global_id(0), 1);
}
