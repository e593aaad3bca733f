/*!
[config]
name: clang's builtins on integers
global_size: 1 0 0

[test]
name: counts of any width
kernel_name: bits
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: overflow, with mixed types
kernel_name: overflow
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: carries and alignment
kernel_name: carries
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

_Static_assert(__builtin_popcount(0xf0) == 4 && __builtin_bswap16(0x1234) == 0x3412, "");
_Static_assert(__builtin_align_up(17, 16) == 32 && __builtin_is_aligned(48, 16), "");
constant int LOG2 = 31 - __builtin_clz(1024);

kernel void bits(global int *failed, int one)
{
    char table[__builtin_ctz(32)];
    CHECK(sizeof table == 5 && LOG2 == 10);
    CHECK(__builtin_clzs(one) == 15 && __builtin_ctzs(8 * one) == 3);
    CHECK(__builtin_clrsb(one) == 30 && __builtin_clrsb(-one) == 31 && __builtin_clrsbl(-2L * one) == 62);
    CHECK(__builtin_clzg((uchar)one) == 7 && __builtin_clzg((ulong)one) == 63);
    CHECK(__builtin_clzg((ushort)(one - 1), -5) == -5 && __builtin_ctzg(4u * one, -5) == 2);
    CHECK(__builtin_popcountg((uchar)-one) == 8 && __builtin_popcountg(-1UL * one) == 64);
}

kernel void overflow(global int *failed, int one)
{
    int i;
    uint u;
    long l;
    ulong ul;
    char c;
    bool b;
    local ushort shared;
    CHECK(!__builtin_add_overflow(INT_MAX - 1, one, &i) && i == INT_MAX);
    CHECK(__builtin_add_overflow(INT_MAX, one, &i) && i == INT_MIN);
    CHECK(!__builtin_add_overflow(INT_MAX, one, &u) && u == 0x80000000);
    CHECK(!__builtin_add_overflow(UINT_MAX, -one, &u) && u == UINT_MAX - 1);
    CHECK(__builtin_add_overflow(ULONG_MAX, one, &l) && l == 0);
    CHECK(__builtin_sub_overflow(0u, one, &u) && u == UINT_MAX);
    CHECK(!__builtin_sub_overflow(0u, (uint)one, &c) && c == -1);
    CHECK(!__builtin_sub_overflow(LONG_MAX, LONG_MIN * one, &ul) && ul == ULONG_MAX);
    CHECK(__builtin_mul_overflow(INT_MIN, -one, &i) && i == INT_MIN);
    CHECK(!__builtin_mul_overflow(0x8000000000000000, -one, &l) && l == LONG_MIN);
    CHECK(__builtin_mul_overflow(ULONG_MAX, ULONG_MAX * one, &l) && l == 1);
    CHECK(!__builtin_mul_overflow(UINT_MAX, UINT_MAX * one, &ul) && ul == 0xfffffffe00000001);
    CHECK(__builtin_mul_overflow(256, 257 * one, &shared) && shared == 256);
    CHECK(__builtin_add_overflow(one, one, &b) && !b);
    CHECK(__builtin_sadd_overflow(INT_MIN, -one, &i) && i == INT_MAX);
    CHECK(!__builtin_uadd_overflow(-one, 0, &u) && u == UINT_MAX);
    CHECK(__builtin_usubl_overflow(0, one, &ul) && ul == ULONG_MAX);
    CHECK(!__builtin_smull_overflow(INT_MAX, 2 * one, &l) && l == 0xfffffffeL);
    // The result may replace an operand.
    i = INT_MAX;
    CHECK(__builtin_add_overflow(i, one, &i) && i == INT_MIN);
}

kernel void carries(global int *failed, int one)
{
    uint carry;
    uchar small;
    ulong wide;
    CHECK(__builtin_addc(UINT_MAX, 0, one, &carry) == 0 && carry == 1);
    CHECK(__builtin_addc(2, 3, one, &carry) == 6 && carry == 0);
    CHECK(__builtin_addcb(200, 100, one, &small) == 45 && small == 1);
    CHECK(__builtin_subc(5, 5, one, &carry) == UINT_MAX && carry == 1);
    CHECK(__builtin_subcl(7, 5, one, &wide) == 1 && wide == 0);

    CHECK(__builtin_align_up(one, 8) == 8 && __builtin_align_down(-one, 8 * one) == -8);
    CHECK(__builtin_is_aligned(24 * one, 8) && !__builtin_is_aligned(24 * one, 16));
    char bytes[64] __attribute__((aligned(16)));
    private char *odd = bytes + 16 + one;
    CHECK(__builtin_align_up(odd, 16) == bytes + 32 && __builtin_align_down(odd, 16) == bytes + 16);
    *__builtin_align_up(odd, 4) = 9;
    CHECK(bytes[20] == 9 && __builtin_is_aligned(failed, 4) && !__builtin_is_aligned(odd, 2));
}
