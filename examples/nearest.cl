// The step of k-means that finds each point's nearest centre, as docs/optimising.md leaves it.
//
//   ./quern run examples/nearest.cl -DDIMS=2 points='[0,0,9,9,1,2]' centres='[8,8,1,1]' count=2 out=zeros:3 --print out
//   out = [1, 0, 1]

#ifndef DIMS
#define DIMS 24
#endif

// How many centres are measured at once.
#ifndef BATCH
#define BATCH 1
#endif

kernel void nearest(global const float *points, global const float *centres, int count,
                    global int *out)
{
    size_t i = get_global_id(0);
    float point[DIMS];
    for (int d = 0; d < DIMS; d++)
        point[d] = points[i * DIMS + d];
    float least = INFINITY;
    int best = 0;
    for (int c = 0; c < count; c += BATCH) {
        float energy[BATCH] = {0};
        for (int d = 0; d < DIMS; d++) {
            for (int k = 0; k < BATCH; k++) {
                float gap = point[d] - centres[min(c + k, count - 1) * DIMS + d];
                energy[k] += gap * gap;
            }
        }
        for (int k = 0; k < BATCH; k++) {
            if (energy[k] < least) {
                least = energy[k];
                best = c + k;
            }
        }
    }
    out[i] = best;
}
