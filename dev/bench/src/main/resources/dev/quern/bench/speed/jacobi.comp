// jacobi.cl in GLSL.
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(push_constant) uniform Values { int width, height; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };

void main()
{
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    if (x >= width || y >= height) return;
    int left = max(x - 1, 0), right = min(x + 1, width - 1);
    int up = max(y - 1, 0), down = min(y + 1, height - 1);
    target[y * width + x] = 0.2 * (source[y * width + x] + source[y * width + left]
                                   + source[y * width + right] + source[up * width + x]
                                   + source[down * width + x]);
}
