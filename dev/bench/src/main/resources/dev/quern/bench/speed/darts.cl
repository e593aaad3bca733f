// Throws darts at a circle, with a 64-bit generator for each work-item.
uint next(ulong *state)
{
    ulong old = *state;
    *state = old * 6364136223846793005UL + 1442695040888963407UL;
    return rotate((uint)(((old >> 18) ^ old) >> 27), (uint)-(old >> 59));
}

kernel void darts(global uint *hits, int throws)
{
    ulong state = get_global_id(0) * 0x9E3779B97F4A7C15UL;
    uint inside = 0;
    for (int i = 0; i < throws; i++) {
        float x = (next(&state) >> 20) / 4096.0f, y = (next(&state) >> 20) / 4096.0f;
        if (x * x + y * y < 1) inside++;
    }
    hits[get_global_id(0)] = inside;
}
