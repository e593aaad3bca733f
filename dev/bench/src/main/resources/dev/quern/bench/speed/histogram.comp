// histogram.cl in GLSL.
#version 450
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Values { int n; };
layout(binding = 0) readonly buffer Data { uint8_t data[]; };
layout(binding = 1) buffer Counts { uint counts[]; };

shared uint bins[256];

void main()
{
    uint lid = gl_LocalInvocationID.x, items = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = lid; i < 256; i += gl_WorkGroupSize.x) bins[i] = 0;
    barrier();
    for (uint i = gl_GlobalInvocationID.x; i < n; i += items) atomicAdd(bins[uint(data[i])], 1);
    barrier();
    for (uint i = lid; i < 256; i += gl_WorkGroupSize.x) atomicAdd(counts[i], bins[i]);
}
