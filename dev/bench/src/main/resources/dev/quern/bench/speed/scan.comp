// scan.cl in GLSL.
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };

const uint n = 2 * gl_WorkGroupSize.x;
shared uint tree[n];

void main()
{
    uint id = gl_LocalInvocationID.x, start = gl_WorkGroupID.x * n;
    tree[2 * id] = source[start + 2 * id];
    tree[2 * id + 1] = source[start + 2 * id + 1];
    uint step = 1;
    for (uint busy = n / 2; busy > 0; busy /= 2, step *= 2) {
        barrier();
        if (id < busy) tree[step * (2 * id + 2) - 1] += tree[step * (2 * id + 1) - 1];
    }
    if (id == 0) tree[n - 1] = 0;
    for (uint busy = 1; busy < n; busy *= 2) {
        step /= 2;
        barrier();
        if (id < busy) {
            uint a = step * (2 * id + 1) - 1, b = step * (2 * id + 2) - 1;
            uint t = tree[a];
            tree[a] = tree[b];
            tree[b] += t;
        }
    }
    barrier();
    target[start + 2 * id] = tree[2 * id];
    target[start + 2 * id + 1] = tree[2 * id + 1];
}
