/*!
[config]
name: floats
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: constants, conversions and comparisons
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void test(global int *failed, int one)
{
    float f = one, nan = NAN * f, zero = f - 1;
    CHECK(0x1.8p1f * f == 3 && (float)0.1 == 0.1f * f);
    CHECK(as_uint(1.00000005960464477539062500001f) == 0x3f800001);
    CHECK((int)(-2.9f * f) == -2 && (uint)(3e9f * f) == 3000000000u);
    CHECK((float)(16777217 * one) == 16777216 && (float)(ULONG_MAX * one) == 0x1p64f);
    CHECK(nan != nan && !(nan < f) && !(nan >= f) && !!nan && (nan && f));
    CHECK(as_uint(-zero) == 0x80000000 && !-zero && as_uint(0 - zero) == 0);
    CHECK(one / 2 * 2.0f == 0 && one / 2.0f * 2 == 1);
    CHECK(sizeof(f + 1L) == 4);
#ifdef cl_khr_fp64
    CHECK(0.1f * f != 0.1 && sizeof(f + 1.0) == 8);
#else
    CHECK(0.1f * f == 0.1 && sizeof(f + 1.0) == 4);
#endif
    CHECK(f++ == 1 && --f == 1);

    int i = 7 * one;
    i *= 0.5f;
    CHECK(i == 3);
    f += 1e-9;
    CHECK(f == 1);
}
