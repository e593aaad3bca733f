/*!
[config]
name: layouts
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: sizes, offsets and punning
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

#define AT(type, member) __builtin_offsetof(type, member)

typedef struct { char a; float3 b; short c; } Padded;
typedef struct __attribute__((packed)) { char a; int b; short2 c; } Packed;
typedef struct { char a; int b __attribute__((packed)); char c __attribute__((aligned(32))); } Mixed;
typedef struct { char a; union { uint word; struct { ushort low, high; }; }; } Anonymous;
typedef int __attribute__((aligned(1))) Unaligned;
typedef struct { short count; int items[]; } List;
enum __attribute__((packed)) tiny { BYTE = 255 };

#pragma pack(push, 2)
typedef struct { char a; long b; } Capped;
#pragma pack(pop)

constant List primes = {3, {2, 3, 5}};

kernel void test(global int *failed, int one)
{
    CHECK(sizeof(Padded) == 48 && AT(Padded, b) == 16 && AT(Padded, c) == 32);
    CHECK(sizeof(Packed) == 9 && AT(Packed, c) == 5 && __alignof__(Packed) == 1);
    CHECK(sizeof(Mixed) == 64 && AT(Mixed, b) == 1 && AT(Mixed, c) == 32);
    CHECK(sizeof(Capped) == 10 && sizeof(enum tiny) == 1);
    CHECK(sizeof(List) == 4 && primes.items[one + 1] == 5);

    Packed packed[2] = {{1, 2, (short2)(3, 4)}, {5, 0x01020304, (short2)(7, 8)}};
    packed[one].c.y += one;
    CHECK(((uchar *)packed)[10 * one] == 4 && packed[1].c.y == 9);
    CHECK(*(Unaligned *)((char *)packed + 10 * one) == 0x01020304);

    Anonymous parts = {.high = one};
    parts.low = 2;
    CHECK(parts.word == 0x10002 && parts.a == 0);
}
