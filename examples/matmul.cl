// The product of two n by n matrices, a tile at a time through local memory.
//
//   ./quern run examples/matmul.cl n=2 a='[1,2,3,4]' b='[5,6,7,8]' c=zeros:2x2 --global 16,16 --print c
//   c = [19.0, 22.0, 43.0, 50.0]
//
// Which TILE and WORK are fastest depends on the device. docs/tuning.md finds them with quern tune.

// The side of the tile of c that a work-group makes.
#ifndef TILE
#define TILE 16
#endif

// How many of its rows each work-item makes. The range is up(n, TILE) by up(n, TILE) / WORK.
#ifndef WORK
#define WORK 1
#endif

#if TILE % WORK != 0
#error WORK must divide TILE
#endif

__attribute__((reqd_work_group_size(TILE, TILE / WORK, 1)))
kernel void matmul(int n, global const float *a, global const float *b, global float *c)
{
    local float from_a[TILE][TILE];
    local float from_b[TILE][TILE];
    int x = get_local_id(0);
    int y = get_local_id(1) * WORK;
    int column = get_group_id(0) * TILE + x;
    int row = get_group_id(1) * TILE + y;

    float sums[WORK] = {0};
    for (int start = 0; start < n; start += TILE) {
        for (int w = 0; w < WORK; w++) {
            from_a[y + w][x] = row + w < n && start + x < n ? a[(row + w) * n + start + x] : 0;
            from_b[y + w][x] = start + y + w < n && column < n ? b[(start + y + w) * n + column] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) {
            for (int w = 0; w < WORK; w++)
                sums[w] += from_a[y + w][k] * from_b[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < WORK; w++) {
        if (row + w < n && column < n)
            c[(row + w) * n + column] = sums[w];
    }
}
