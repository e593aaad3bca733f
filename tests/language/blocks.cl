/*!
[config]
name: blocks that are called directly
build_options: -cl-std=CL2.0
global_size: 1 0 0

[test]
name: captures are copies, made at the literal
kernel_name: captures
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: forms of literal
kernel_name: forms
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: blocks within blocks
kernel_name: nesting
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: structs as arguments, results and captures
kernel_name: structs
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: each work-item captures its own values, and waits at a barrier
kernel_name: reverse
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[4] 30 20 10 0

[test]
name: images and samplers
kernel_name: sample
arg_out: 0 buffer float4[1] 5 6 7 8
arg_in: 1 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
!*/

#include "check.h"

typedef int (^Unary)(int);
typedef struct {
    int first;
    float2 rest[2];
} Record;

int (^const square)(int) = ^(int n) { return n * n; };
static Unary fourth = ^(int n) { return square(square(n)); };
constant int primes[] = {2, 3, 5};

kernel void captures(global int *failed, int one)
{
    int n = one, table[2] = {one, 2}, count = 0;
    local int shared;
    shared = 4;
    private int *counter = &count;
    Unary plus = ^(int x) { return ++*counter, x + n + table[1] + shared; };
    n = table[1] = shared = 100;
    CHECK(plus(10) == 17 && plus(n) == 107 && count == 2);

    int total = 0;
    for (int i = 0; i < 3; i++) {
        int (^prime)(void) = ^{ return primes[i] * one; };
        total += prime();
    }
    CHECK(total == 10);

    const int length = 3;
    bool odd = one;
    CHECK(^{ char sized[length]; return odd ? sizeof sized : 0; }() == 3);
    CHECK(^(int n) { return n; }(5) == 5);
}

static int from_a_function(int x)
{
    static Unary negate = ^(int y) { return -y; };
    return ^{ return negate(x); }();
}

kernel void forms(global int *failed, int one)
{
    CHECK(square(3 * one) == 9 && fourth(2 * one) == 16 && from_a_function(one) == -1);
    CHECK(^float(int a, int b) { return a / b; }(7, 2 * one) == 3.0f);
    CHECK(^char { return 257 * one; }() == 1 && sizeof(^{ return 1.0f; }()) == 4);
    CHECK(*^global int *(void) { return failed; }() == 0);
    Unary same = (Unary)square;
    __auto_type halve = ^(float4 v) { return v / 2; };
    CHECK((same)(2.5f) == 4 && halve(6 * one).w == 3);
    void (^check)(bool) = ^(bool holds) {
        if (holds) return;
        *failed = __LINE__;
    };
    check(one == 1);
    // A block has its own labels, and its own return.
    for (int i = 0; i < 2; i++) {
        check(^{ goto end; end: return i; }() == i);
    }
end:;
}

kernel void nesting(global int *failed, int one)
{
    int a = one;
    Unary add_a = ^(int x) { return x + a; };
    a = 10;
    Unary outer = ^(int x) {
        int b = 100 * x;
        Unary inner = ^(int y) { return add_a(y) + a + b + x; };
        b = 0;
        return inner(1000);
    };
    a = -1;
    CHECK(outer(2) == 1213);
    Unary kept = ({ int hidden = 7 * one; ^(int x) { return x * hidden; }; });
    CHECK(kept(3) == 21);
}

kernel void structs(global int *failed, int one)
{
    Record base = {one, {(float2)(1, 2), (float2)(3, 4)}};
    Record (^merge)(Record) = ^(Record other) {
        other.first += base.first;
        other.rest[one] += base.rest[one];
        return other;
    };
    base.first = 50;
    Record merged = merge(merge(base));
    CHECK(merged.first == 52 && merged.rest[1].y == 12 && merged.rest[0].x == 1 && base.first == 50);
}

kernel void reverse(global int *out)
{
    local int storage[4];
    local int *shared = storage;
    int id = get_local_id(0);
    out[id] = ^(int value) {
        shared[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        return shared[3 - id];
    }(10 * id);
}

kernel void sample(global float4 *out, read_only image2d_t image)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    float4 (^at)(int) = ^(int x) { return read_imagef(image, nearest, (int2)(x, 0)); };
    *out = ^{ return at(9); }();
}
