// The source of stored-v2.bin, which was built with -cl-kernel-arg-info and must never be made anew.
typedef struct { int scale; float square; } Terms;

constant int weights[4] = {2, 3, 5, 7};
constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

static int weighted(int value, size_t place) { return value * weights[place]; }

kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void sums(global int *out, global const int *restrict in, local int *parts, Terms terms)
{
    size_t place = get_local_id(0);
    parts[place] = weighted(in[get_global_id(0)], place);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place != 0) return;
    int4 all = vload4(0, parts);
    int sum = 0;
    for (int i = 0; i < 4; i++) sum += all[i];
    atomic_add(out + get_group_id(0), terms.scale * sum + convert_int_rte(sqrt(terms.square)));
}

kernel void sample(global int *out, read_only image2d_t image)
{
    *out = round(read_imagef(image, smooth, (float2)(1.0f, 0.5f)).x);
}

kernel void say(int n) { printf("%d\n", n); }
