// Paints the picture that planet.cl starts from. Its left and right edges join.
//
//   ./quern run examples/panorama.cl panorama=zeros:1000x300 --save panorama=panorama.png

#define SAMPLES 4
#define RIDGES 5

static float chance(int n, int seed)
{
    uint h = (n * 0x9E3779B1u ^ seed * 0x85EBCA6Bu) * 0xC2B2AE35u;
    return ((h ^ h >> 15) * 0x27D4EB2Fu >> 8) * 0x1p-24f;
}

// Straight slopes between random heights, which repeat as x goes from 0 to 1.
static float slopes(float x, int count, int seed)
{
    int n = x * count;
    return mix(chance(n % count, seed), chance((n + 1) % count, seed), x * count - n);
}

static float ridge(float x, int layer)
{
    float height = 0.58f - 0.04f * layer;
    for (int octave = 0; octave < 4; octave++)
        height += (slopes(x, (19 - 2 * layer) << octave, 4 * layer + octave) - 0.5f)
                * (0.13f - 0.027f * layer) / (1 << octave);
    return height;
}

static bool in_a_pine(float2 p, int layer)
{
    int count = 170 - 30 * layer, n = p.x * count;
    float x = (n + 0.5f) / count;
    float up = (p.y - ridge(x, layer)) / (0.04f + 0.07f * chance(n, layer)) + 0.1f;
    float tier = 4 * up - floor(4 * up);
    return slopes(x, 9, layer) > 0.4f && fabs(p.x - x) * count < (1 - up) * (0.5f - 0.2f * tier);
}

static float3 sky(float2 p)
{
    float3 dusk = mix((float3)(1, 0.8f, 0.5f), (float3)(0.9f, 0.4f, 0.45f),
                      smoothstep(0.5f, 0.75f, p.y));
    float3 colour = mix(dusk, (float3)(0.12f, 0.1f, 0.3f), smoothstep(0.66f, 0.98f, p.y));
    float sun = hypot(3 * remainder(p.x - 0.14f, 1.0f), p.y - 0.65f);
    return sun < 0.06f ? (float3)(1, 0.97f, 0.82f) : colour + 0.3f * exp(-9 * sun);
}

// y runs from 0 at the bottom to 1 at the top.
static float3 scene(float2 p)
{
    for (int layer = RIDGES - 1; layer >= 0; layer--) {
        float depth = ridge(p.x, layer) - p.y;
        if (depth < 0 && !(layer >= 2 && in_a_pine(p, layer)))
            continue;
        float3 far = (float3)(0.6f, 0.36f, 0.56f), near = (float3)(0.03f, 0.16f, 0.24f);
        float mist = smoothstep(0, 0.25f, depth);
        return mix(far, near, layer / (RIDGES - 1.0f)) + mist * (float3)(0.12f, 0.26f, 0.2f);
    }
    return sky(p);
}

kernel void paint(write_only image2d_t panorama)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float3 sum = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        float2 within = ((float2)(i % SAMPLES, i / SAMPLES) + 0.5f) / SAMPLES;
        float2 p = (convert_float2(pixel) + within) / convert_float2(get_image_dim(panorama));
        sum += scene((float2)(p.x, 1 - p.y));
    }
    write_imagef(panorama, pixel, (float4)(sum / (SAMPLES * SAMPLES), 1));
}
