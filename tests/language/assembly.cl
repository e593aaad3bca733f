/*!
[config]
name: assembly with no instructions
build_options: -cl-fast-relaxed-math
global_size: 1 0 0

[test]
name: in all its forms
kernel_name: forms
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: operands
kernel_name: operands
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: fast math does not see through it
kernel_name: hides
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: labels on declarations
kernel_name: labels
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

__asm__("");

kernel void forms(global int *failed, int one)
{
    asm("");
    __asm volatile(" \n\t" ::: "memory", "cc");
    __asm__ __volatile__ inline("// a comment\n" "/* and\n another */ # more" : : "r"(one), "i"(3));
    if (one) __asm__("; mark" :::); else asm volatile("");
    asm goto("" :::: skipped);
    one++;
skipped:
    CHECK(one == 2);
}

kernel void operands(global int *failed, int one)
{
    int a = one, b = 2, table[3] = {5, 6, 7}, i = 0;
    float4 v = one;
    global int *p = failed;
    __asm__("" : "+r"(a), "+r"(v.yz), "+r"(p), "+r"(table[i++]) : "r"(i++));
    CHECK(a == 1 && v.y == 1 && p == failed && table[0] == 5 && i == 2);
    __asm__("" : "=r"(a), "=&r"(b) : "0"(b), "1"(a));
    CHECK(a == 2 && b == 1);
    __asm__("" : [bits] "=r"(a) : "[bits]"(v.x));
    CHECK(a == 0x3f800000);
    long wide;
    __asm__("" : "=r"(wide), "+m"(table), "+m"(*failed) : "0"(b), "m"(table[1]));
    CHECK((int)wide == 1 && table[1] == 6);
}

kernel void hides(global int *failed, int one)
{
    float large = 0x1p24f * one, small = 0.75f * one;
    float sum = large + small;
    __asm__("" : "+r"(sum));
    CHECK(sum - large == 0);

    float near = 1 + 0x1p-23f * one, square = near * near;
    __asm__("" : "+r"(square));
    CHECK(square - (1 + 0x1p-22f * one) == 0);
}

int twice(int x) __asm__("doubled");
int same_as_twice(int x) asm("doubled") __attribute__((const));
float magnitude(float x) __asm__("_Z4fabsf");
constant int answer __asm__("the_answer") = 42;
extern constant int same_as_answer __asm__("the_answer");

int twice(int x)
{
    return 2 * x;
}

kernel void labels(global int *failed, int one)
{
    CHECK(twice(one) == 2 && same_as_twice(4 * one) == 8 && magnitude(-one) == 1);
    CHECK(&answer == &same_as_answer && same_as_answer == 42);
}
