// One of each kind of argument and of shared buffer.
constant float weights[] = {0.25f, 0.75f};

kernel void probe(global float4 *out, local float *shared, read_only image3d_t volume,
                  sampler_t sampler, char small, float4 at) {
    shared[get_local_id(0)] = weights[small];
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = read_imagef(volume, sampler, at) * shared[0];
    printf("%d\n", get_image_channel_order(volume));
}
