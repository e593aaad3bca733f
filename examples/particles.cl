// One time step of particles that fall and bounce: structs and vectors as arguments.
//
//   ./quern run examples/particles.cl particles='[{{0,10},{2,0}},{{5,1},{0,-4}}]' world='{{0,-8},0.5}' dt=0.5 --print particles
//   particles = [[[1.0, 8.0], [2.0, -4.0]], [[5.0, 3.0], [0.0, 4.0]]]

typedef struct { float2 position, velocity; } Particle;
typedef struct { float2 gravity; float bounce; } World;

kernel void advance(global Particle *particles, World world, float dt)
{
    Particle p = particles[get_global_id(0)];
    p.velocity += world.gravity * dt;
    p.position += p.velocity * dt;
    if (p.position.y < 0.0f) {
        p.position.y = -p.position.y;
        p.velocity.y *= -world.bounce;
    }
    particles[get_global_id(0)] = p;
}
