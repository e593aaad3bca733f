// reduce.cl in GLSL.
#version 450
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Values { uint n; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };

shared float scratch[gl_WorkGroupSize.x];

void main()
{
    uint i = gl_GlobalInvocationID.x, lid = gl_LocalInvocationID.x;
    scratch[lid] = i < n ? source[i] : 0.0;
    barrier();

    for (uint stride = gl_WorkGroupSize.x / 2; stride > 0; stride >>= 1) {
        if (lid < stride)
            scratch[lid] += scratch[lid + stride];
        barrier();
    }
    if (lid == 0)
        sums[gl_WorkGroupID.x] = scratch[0];
}
