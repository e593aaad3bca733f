// saxpy.cl in GLSL.
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(push_constant) uniform Values { float a; };
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    y[i] = a * x[i] + y[i];
}
