// The game of life on a torus.
kernel void life(global const uchar *in, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                neighbours += in[(y + dy + height) % height * width + (x + dx + width) % width] & 1;
    out[y * width + x] = neighbours == 3 || (neighbours == 2 && (in[y * width + x] & 1));
}
