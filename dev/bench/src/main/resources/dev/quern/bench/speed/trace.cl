// Follows a ray from each pixel to the nearest sphere, and from there to the light.
typedef struct {
    float4 ball;
    float4 colour;
} Sphere;

float3 centre(global const Sphere *sphere)
{
    return sphere->ball.xyz * 8 - (float3)(4, 4, -6);
}

float hit(float3 origin, float3 direction, global const Sphere *sphere)
{
    float3 gap = origin - centre(sphere);
    float radius = 0.3f + sphere->ball.w / 2, b = dot(gap, direction);
    float room = b * b - dot(gap, gap) + radius * radius;
    if (room < 0) return INFINITY;
    float t = -b - sqrt(room);
    return t > 1e-3f ? t : INFINITY;
}

kernel void trace(global const Sphere *spheres, global float4 *picture, int count)
{
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0), found = 0;
    float3 direction = normalize((float3)(x - side / 2, y - side / 2, side));
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        float t = hit(0, direction, &spheres[i]);
        if (t < least) {
            least = t;
            found = i;
        }
    }
    float3 light = 0.6f + 0.4f * direction.y;
    if (least < INFINITY) {
        float3 point = least * direction, up = (float3)(0, 1, 0);
        float3 normal = normalize(point - centre(&spheres[found]));
        int i = 0;
        while (i < count && (i == found || hit(point, up, &spheres[i]) == INFINITY)) i++;
        light = spheres[found].colour.xyz * (i < count ? 0.1f : 0.1f + fmax(normal.y, 0.0f));
    }
    picture[y * side + x] = (float4)(light, 1);
}
