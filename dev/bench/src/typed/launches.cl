typedef struct { float3 position; float mass; int id; } Particle;

kernel void scale(float a, global const float *x, global float *y) { *y = a * *x; }

kernel void push(Particle by, global Particle *p) { p->position += by.position; }
