/*!
[config]
name: generic-pointers
kernel_name: test
dimensions: 1
global_size: 1 0 0
build_options: -cl-std=CL3.0

[test]
name: one function serves three address spaces
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

global int counter = 5;
global int *global cursor = &counter;

int bump(int *p) { return ++*p; }
int kind(const int *p) { return to_global(p) ? 1 : to_local(p) ? 2 : to_private(p) ? 3 : 0; }
int ticket(void) { static int next = 10; return next++; }

kernel void test(global int *failed, int one)
{
    local int shared;
    int own = 20;
    shared = 30;
    int *pointers[] = {cursor, &shared, &own};
    CHECK(bump(pointers[one - 1]) == 6 && bump(pointers[one]) == 31 && bump(pointers[one + 1]) == 21);
    CHECK(counter == 6 && shared == 31 && own == 21);
    CHECK(kind(cursor) == 1 && kind(pointers[one]) == 2 && kind(&own) == 3);
    CHECK(*(local int *)pointers[one] == 31 && pointers[0] == cursor);
    CHECK(ticket() == 10 && ticket() == 11);
}
