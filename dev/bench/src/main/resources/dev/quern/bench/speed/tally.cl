// A histogram made with one global atomic for each value.
kernel void tally(global const float *values, global uint *counts, int bins)
{
    int bin = clamp((int)(values[get_global_id(0)] * bins), 0, bins - 1);
    atomic_inc(&counts[bin]);
}
