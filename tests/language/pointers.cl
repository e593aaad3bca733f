/*!
[config]
name: pointers
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: arithmetic and arrays of arrays
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

typedef struct { char tag[3]; } Three;

int corner(int rows[][3], int n) { return rows[n - 1][2]; }
void redirect(int **p, int *to) { *p = to; }

kernel void test(global int *failed, int one)
{
    int grid[2][3] = {1, 2, 3, 4, 5, 6};
    int (*row)[3] = grid + one, *p = *row;
    CHECK(corner(grid, 2 * one) == 6 && (*row)[1] == 5 && row[-1][0] == 1 && one[p] == 5);
    CHECK(*p++ == 4 && *++p == 6 && (*p)-- == 6 && p[-2 * one] == 4 && *p == 5);
    CHECK(p - *row == 2 && *row - p == -2 && p > *row && p != 0 && (bool)p);
    p -= (uchar)one;
    CHECK(*p == 5 && (char *)(&grid + one) - (char *)grid == 24);

    Three threes[5];
    CHECK(&threes[one] - &threes[4] == -3);
    redirect(&p, one ? &grid[0][1] : NULL);
    CHECK(*p == 2 && *(int *)((void *)p + 4) == 3);
}
