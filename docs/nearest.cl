// The step of k-means that finds each point's nearest centre. optimising.md makes it fast.
#define DIMS 24

kernel void nearest(global const float *points, global const float *centres, int count,
                    global int *out)
{
    size_t i = get_global_id(0);
    float least = INFINITY;
    int best = 0;
    for (int c = 0; c < count; c++) {
        float energy = 0;
        for (int d = 0; d < DIMS; d++) {
            float x = points[i * DIMS + d];
            float gap = x - centres[c * DIMS + d];
            energy += gap * gap * 0.5;
        }
        if (energy < least) {
            least = energy;
            best = c;
        }
    }
    out[i] = best;
}
