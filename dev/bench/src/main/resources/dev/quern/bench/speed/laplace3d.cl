// A seven-point stencil on the inside of a cube.
#define AT(x, y, z) (((z) * n + (y)) * n + (x))

kernel void laplace3d(global const float *in, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
        out[AT(x, y, z)] = in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)]
                         + in[AT(x, y + 1, z)] + in[AT(x, y, z - 1)] + in[AT(x, y, z + 1)]
                         - 6.0f * in[AT(x, y, z)];
    }
}
