// nbody.cl in GLSL.
#version 450
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Values { int n; float dt, softening; };
layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) buffer Velocities { vec4 velocities[]; };
layout(binding = 2) writeonly buffer Moved { vec4 moved[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    vec4 me = bodies[i];

    vec3 acceleration = vec3(0.0);
    for (int j = 0; j < n; j++) {
        vec4 other = bodies[j];
        vec3 d = other.xyz - me.xyz;
        float inverse = inversesqrt(dot(d, d) + softening);
        acceleration += d * (other.w * inverse * inverse * inverse);
    }
    vec3 velocity = velocities[i].xyz + acceleration * dt;
    velocities[i] = vec4(velocity, 0.0);
    moved[i] = vec4(me.xyz + velocity * dt, me.w);
}
