/*!
[config]
name: overloads
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: the best fit wins
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

#define OVERLOAD __attribute__((overloadable))
#define KIND(x) _Generic(x, int: 1, uint: 2, float2: 3, default: 4)

OVERLOAD int which(int x) { return 1; }
OVERLOAD int which(uint x) { return 2; }
OVERLOAD int which(float x) { return 3; }
OVERLOAD int which(float4 x) { return 4; }
OVERLOAD int which(global int *p) { return 5; }
OVERLOAD int which(global const int *p) { return 6; }
OVERLOAD int which(local int *p) { return 7; }

kernel void test(global int *failed, int one)
{
    local int shared[1];
    CHECK(which((uchar)one) == 1 && which(one + 1u) == 2 && which(one * 1.0f) == 3);
    CHECK(which((float4)one) == 4 && which(one < 2) == 1);
    CHECK(which(failed) == 5 && which((global const int *)failed) == 6 && which(shared) == 7);
    CHECK(KIND(+(short)one) == 1 && KIND(1u) == 2 && KIND((float2)0 * 2) == 3 && KIND(1L) == 4);
    CHECK(__builtin_choose_expr(sizeof(int) == 4, one, 0.5f) == 1);
}
