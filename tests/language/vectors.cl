/*!
[config]
name: vectors
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: literals, components and operators
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

int4 next(int *calls) { return (int4)(++*calls); }

kernel void test(global int *failed, int one)
{
    int4 v = (int4)(one, (int2)(2, 3), 4);
    CHECK_LANES(v.wzyx, (int4)(4, 3, 2, 1));
    CHECK_LANES((int8)(v, v.s3210).odd.hi, (int2)(3, 1));
    CHECK(v[one] == 2 && v.zw[one] == 4 && (int2)(5, 6).y == 6);

    v.xz = v.zx;
    v.hi.yx += (int2)(10, 20);
    CHECK_LANES(v, (int4)(3, 2, 21, 14));
    v[one]++;
    v.xy[one - 1] = 0;
    CHECK_LANES(v--, (int4)(0, 3, 21, 14));

    CHECK_LANES(v > 2, (int4)(0, 0, -1, -1));
    CHECK_LANES(!(v + 1), (int4)(-1, 0, 0, 0));
    CHECK_LANES(v && (int4)(0, 1, 2, 0), (int4)(0, -1, -1, 0));
    CHECK_LANES(v ? 7 : 8, (int4)(7, 8, 8, 8));
    CHECK_LANES((float4)(one) < 2, (int4)(-1));
    CHECK(sizeof((char2)0 == (char2)0) == 2);

    uchar2 bytes = (uchar2)(200, one);
    CHECK_LANES(bytes + bytes, (uchar2)(144, 2));
    CHECK_LANES(bytes << (uchar2)(9, 15), (uchar2)(144, 128));
    CHECK_LANES(as_uchar4(0x04030201 * one), (uchar4)(1, 2, 3, 4));

    int3 three = v.xyz;
    CHECK(sizeof three == 16 && vec_step(three) == 4 && three.hi.x == 20 && three.even.y == 20);
    CHECK_LANES(as_int3(v), three);

    int calls = 0;
    int4 rows[2] = {0};
    rows[calls++].xy += 1;
    CHECK(calls == 1 && rows[0].y == 1 && next(&calls).xxy.z == 2 && calls == 2);
    CHECK_LANES((int2)(calls++), (int2)(2));
}
