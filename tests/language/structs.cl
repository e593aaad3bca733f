/*!
[config]
name: structs
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: values are copied
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

typedef struct { int a[3]; float2 v; } Box;

Box make(int n) { return (Box){{n, n + 1, n + 2}, (float2)(n)}; }
int spoil(Box box) { return box.a[0] = -1; }
Box reversed(const Box *box) { return (Box){{box->a[2], box->a[1], box->a[0]}}; }
int differs(Box copy, Box *original) { original->a[0]++; return copy.a[0] != original->a[0]; }
int difference(Box a, Box b) { return a.a[0] - b.a[0]; }

kernel void test(global int *failed, int one)
{
    local Box shared;
    Box a = make(one), b, c;
    CHECK(spoil(a) == -1 && a.a[0] == 1);
    c = b = a;
    b.a[1] = 0;
    CHECK(c.a[1] == 2 && (b = make(5)).a[2] == 7);
    a = reversed(&a);
    CHECK(a.a[0] == 3 && a.a[2] == 1 && a.v.y == 0);
    CHECK(differs(a, &a));
    CHECK(make(4).a[one] == 5 && (one ? b : c).v.x == 5 && (spoil(a), c).a[0] == 1);
    CHECK(difference(make(9), make(one)) == 8);
    CHECK(difference(({ Box t = b; t; }), ({ Box t = c; t; })) == 4);
    shared = b;
    CHECK(spoil(shared) && shared.a[0] == 5);
}
