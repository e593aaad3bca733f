// A little of everything, so that the class cache holds what real programs need.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define CONCAT(a, b) a##b
#define SQUARE(x) ({ typeof(x) y_ = (x); y_ * y_; })
#if defined(SEED) && SEED >= 0
#define SALT (SEED + 1u)
#endif

typedef enum { ADD, SCALE, MIX } Mode;
typedef struct { float4 weight; int count; uchar tag[4]; } Settings;
typedef union { float f; uint u; } Bits;

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
constant float taps[5] = {0.0625f, 0.25f, 0x1.8p-2f, 0.25f, [4] = 0.0625f};

static inline float4 combine(float4 a, float4 b, Mode mode)
{
    switch (mode) {
    case ADD: return a + b;
    case SCALE: return a * b.wzyx;
    default: return mix(a, b, clamp(dot(a, b), 0.0f, 1.0f));
    }
}

uint CONCAT(scr, amble)(uint x, uint *state)
{
    do *state = rotate(*state ^ x, 7u) * SALT + (x >> 3) % 5; while (*state & 1 && x--);
    return *state;
}

kernel void scale(float a, global const float *restrict x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i] * SALT;
}

kernel void repeat(uint times, global const int *x, global int *y)
{
    for (uint k = 0; k < times % 5; k++) y[get_global_id(0)] += x[k] ^ SALT;
}

kernel void reduce(global const float *x, global float *y, global int *counts, Settings settings)
{
    local float tile[64];
    float window[8] = {0};
    const int i = get_global_id(0), lane = get_local_id(0);
    uint state = sizeof settings;
    #pragma unroll
    for (int k = 0; k < 8; k++) { window[(k + i) & 7] = x[min(i + k, 63)]; };
    Bits bits = {.f = window[lane % 8]};
    if (scramble(bits.u & 15, &state) == 0) goto skip;
    atomic_add(counts + lane / 8, settings.tag[lane & 3]);
skip:
    tile[lane] = bits.f > 0.5f ? exp(bits.f) : (float)sqrt((double)bits.f);
    for (int half_ = get_local_size(0) / 2; half_ > 0; half_ >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < half_) tile[lane] += tile[lane + half_];
    }
    if (!lane) vstore4(tile[0] * settings.weight + vload4(0, x), get_group_id(0), y);
}

kernel void product(int n, global const float *a, global float *c)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * a[k * n + x];
    c[y * n + x] = sum * SALT;
}

kernel void filter(read_only image2d_t in, write_only image2d_t out, int mode)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= get_image_width(in) || at.y >= get_image_height(in)) return;
    float4 sum = read_imagef(in, smooth, convert_float2(at));
    for (int k = -2; k <= 2; k++) {
        const float4 texel = read_imagef(in, nearest, at + (int2)(k, 0));
        if (isnan(texel.x)) continue;
        sum = combine(sum, taps[k + 2] * texel, mode);
    }
    sum.xy = fmax(fabs(sum.xy), native_log(sum.zw));
    sum.z = pow(SQUARE(sum.z), 0.4f) + sin(sum.w) * SALT + as_float(as_int(floor(sum.x)) | 1);
    write_imagef(out, at, select(sum, (float4){0, 0, 0, 1}, sum < 0));
}
