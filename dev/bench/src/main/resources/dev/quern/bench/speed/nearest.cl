// The distance to the eighth nearest point, by insertion into a private list.
#define K 8

kernel void nearest(global const float2 *queries, global const float2 *points, global float *out,
                    int n)
{
    float2 query = queries[get_global_id(0)];
    float best[K];
    for (int i = 0; i < K; i++) best[i] = INFINITY;
    for (int p = 0; p < n; p++) {
        float2 gap = points[p] - query;
        float d = dot(gap, gap);
        if (d >= best[K - 1]) continue;
        int i = K - 1;
        for (; i > 0 && best[i - 1] > d; i--) best[i] = best[i - 1];
        best[i] = d;
    }
    out[get_global_id(0)] = sqrt(best[K - 1]);
}
