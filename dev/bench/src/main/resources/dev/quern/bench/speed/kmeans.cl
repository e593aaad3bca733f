// Assigns each point to its nearest centre.
kernel void kmeans(global const float *points, global const float *centres, global int *labels,
                   int clusters, int features)
{
    int point = get_global_id(0), label = 0;
    float least = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float d = 0;
        for (int f = 0; f < features; f++) {
            float gap = points[point * features + f] - centres[c * features + f];
            d += gap * gap;
        }
        if (d < least) {
            least = d;
            label = c;
        }
    }
    labels[point] = label;
}
