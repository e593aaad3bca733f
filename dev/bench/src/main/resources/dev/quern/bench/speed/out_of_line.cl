// Functions that stay out of line, and take pointers into every address space.
typedef struct {
    float sum;
    uchar marks[6];
} Tally;

__attribute__((noinline)) void add(Tally *tally, global const float *values, int count)
{
    for (int i = 0; i < count; i++) {
        tally->sum += values[i];
        tally->marks[(int)(values[i] * 6.0f)]++;
    }
}

__attribute__((noinline)) void put(local float *to, const uchar *marks, constant float *weights)
{
    *to = 0.0f;
    for (int i = 0; i < 6; i++) *to += marks[i] * weights[i];
}

kernel void out_of_line(global const float *a, global const float *b, constant float *weights,
                        global float *out)
{
    local float scores[32];
    int i = get_global_id(0), lane = get_local_id(0);
    Tally first = {0}, second = {0};
    add(&first, a + i, 5);
    add(i % 3 ? &first : &second, i % 2 ? a : b + i, 1 + i % 7);
    put(scores + lane, (i % 5 ? &first : &second)->marks, weights + i % 3);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = first.sum - second.sum + scores[31 - lane];
}
