// Moves particles under gravity, and bounces them off the floor.
kernel void particles(global const float4 *positions, global const float4 *velocities,
                      global float4 *moved, global float4 *speeds, float dt)
{
    size_t i = get_global_id(0);
    float4 v = velocities[i] + (float4)(0, -9.8f, 0, 0) * dt;
    float4 p = positions[i] + v * dt;
    if (p.y < 0) {
        p.y = -p.y;
        v.y *= -0.8f;
    }
    moved[i] = p;
    speeds[i] = v;
}
