// blur.cl in GLSL. The sampler is the same as there: unnormalized, nearest, clamped to the edge.
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(push_constant) uniform Values { int radius; };
layout(binding = 0) uniform texture2D source;
layout(binding = 1, rgba8) writeonly uniform image2D target;
layout(binding = 2) readonly buffer Mask { float mask[]; };
layout(binding = 3) uniform sampler edge;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);

    vec4 sum = vec4(0.0);
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float weight = mask[(dy + radius) * (2 * radius + 1) + dx + radius];
            sum += weight * textureLod(sampler2D(source, edge), vec2(at + ivec2(dx, dy)), 0.0);
        }
    }
    imageStore(target, at, sum);
}
