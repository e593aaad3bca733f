/*!
# The callee's copy of the struct is made by a loop, ahead of its other variables.
[config]
name: a large struct passed by value to a function that is not inlined
global_size: 2 0 0

[test]
kernel_name: change_copies
arg_out: 0 buffer int[2] 23 29
arg_in: 1 buffer int[200] repeat 1 2 3 4 5 6 7 8
!*/

typedef struct { int items[100]; } Large;

__attribute__((noinline)) int change(Large large, int at) {
    volatile int step = 20;
    large.items[at] += step;
    return large.items[at] + large.items[99 - 3 * at];
}

kernel void change_copies(global int *out, global const Large *in) {
    int id = get_global_id(0);
    out[id] = change(in[id], id) - in[id].items[99] + in[id].items[1];
}
