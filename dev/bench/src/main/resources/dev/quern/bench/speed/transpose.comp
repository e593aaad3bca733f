// transpose.cl in GLSL.
#version 450
#define TILE 16
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(push_constant) uniform Values { uint width, height; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };

shared float tile[TILE][TILE + 1];

void main()
{
    uint lx = gl_LocalInvocationID.x, ly = gl_LocalInvocationID.y;
    uint x = gl_WorkGroupID.x * TILE, y = gl_WorkGroupID.y * TILE;
    tile[ly][lx] = source[(y + ly) * width + x + lx];
    barrier();
    target[(x + ly) * height + y + lx] = tile[lx][ly];
}
