// One time step of all-pairs gravity. A body is its position and, in w, its mass.
kernel void nbody(global const float4 *bodies, global float4 *velocities, global float4 *moved,
                  int n, float dt, float softening)
{
    int i = get_global_id(0);
    float4 me = bodies[i];

    float3 acceleration = (float3)(0.0f);
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - me.xyz;
        float inverse = rsqrt(dot(d, d) + softening);
        acceleration += d * (other.w * inverse * inverse * inverse);
    }
    float3 velocity = velocities[i].xyz + acceleration * dt;
    velocities[i] = (float4)(velocity, 0.0f);
    moved[i] = (float4)(me.xyz + velocity * dt, me.w);
}
