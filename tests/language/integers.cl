/*!
[config]
name: integers
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: promotions, conversions and shifts
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

enum small { LOW = -1, HIGH = 1 };
enum wide { TOP = 0x100000000, NEXT };

kernel void test(global int *failed, int one)
{
    uchar u = 200 * one;
    char c = -100 * one;
    CHECK(u + u == 400 && (uchar)(u + u) == 144 && ~u == -201 && -u == -200);
    CHECK(c >> 1 == -50 && (uchar)c == 156 && (uint)c == 0xffffff9c && (ulong)c > 1UL << 63);
    CHECK(-one > 0u && -one < 0L && !(-1L * one < 0UL) && (long)(uint)-one == 4294967295);
    CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && 7 * one % -2 == 1);
    CHECK(one << (33 * one) == 2 && (long)one << (65 * one) == 2 && u << (8 * one) == 51200);
    CHECK(0x80000000 >> (31 * one) == 1 && INT_MIN >> (31 * one) == -1);
    CHECK(sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof('a') == 4);
    CHECK('\377' == -1 && '\x41' == 'A' && 017 == 15 && 0b101 == 5);

    u += 100;
    CHECK(u == 44);
    u *= 2.5f;
    CHECK(u == 110);
    c /= 3u;
    CHECK(c == 52);
    short s = -2 * one;
    s >>= 17;
    CHECK(s == -1 && (s = 70000 * one) == 4464);

    bool b = 256 * one, tiny = 0.1f * one;
    CHECK(b == 1 && tiny == 1 && (b += 2) == 1 && b-- == 1 && !b && --b == 1);
    CHECK((enum small)-one < 0 && NEXT - TOP == 1 && sizeof(enum wide) == 8);
    CHECK((one ? -1 : 0u) > 0 && sizeof(one ? u : c) == 4);
}
