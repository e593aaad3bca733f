// Follows a ray from each pixel as it bounces among spheres.
typedef struct {
    float4 ball;
    float4 colour;
} Sphere;

float hit(float3 origin, float3 direction, global const Sphere *sphere)
{
    float3 gap = origin - (sphere->ball.xyz * 8 - (float3)(4, 4, -6));
    float radius = 0.3f + sphere->ball.w / 2, b = dot(gap, direction);
    float room = b * b - dot(gap, gap) + radius * radius;
    if (room < 0) return INFINITY;
    float t = -b - sqrt(room);
    return t > 1e-3f ? t : INFINITY;
}

kernel void trace(global const Sphere *spheres, global float4 *picture, int count)
{
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    float3 origin = 0, light = 0, filter = 1;
    float3 direction = normalize((float3)(x - side / 2, y - side / 2, side));
    for (int bounce = 0; bounce < 3; bounce++) {
        int found = 0;
        float least = INFINITY;
        for (int i = 0; i < count; i++) {
            float t = hit(origin, direction, &spheres[i]);
            if (t < least) {
                least = t;
                found = i;
            }
        }
        if (least == INFINITY) {
            light += filter * (0.6f + 0.4f * direction.y);
            filter = 0;
            continue;
        }
        origin += least * direction;
        float3 normal = normalize(origin - (spheres[found].ball.xyz * 8 - (float3)(4, 4, -6)));
        filter *= spheres[found].colour.xyz;
        light += filter * fmax(normal.y, 0.0f);
        direction -= 2 * dot(direction, normal) * normal;
    }
    picture[y * side + x] = (float4)(light, 1);
}
