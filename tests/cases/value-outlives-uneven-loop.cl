/*!
# Neighbours leave each loop after different numbers of trips, and must keep what they had then.
[config]
name: a value that is used after the loop that made it
global_size: 8 0 0

[test]
name: the last element read
kernel_name: last
arg_out: 0 buffer int[8] 1 1 2 3 4 5 6 7
arg_in: 1 buffer int[8] 1 2 3 4 5 6 7 8

[test]
name: a sum and its count
kernel_name: sum
arg_out: 0 buffer int[8] 401 401 1402 4503 13904 42205 127206 382307
arg_in: 1 buffer int[8] 1 2 3 4 5 6 7 8

[test]
name: returned from inside the loop
kernel_name: found
arg_out: 0 buffer int[8] 3 3 6 9 12 15 18 21
arg_in: 1 buffer int[8] 1 2 3 4 5 6 7 8

[test]
name: read again after the loop
kernel_name: again
arg_out: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_in: 1 buffer int[8] 1 2 3 4 5 6 7 8
arg_out: 2 buffer int[8] 1 2 3 4 5 6 7 8

[test]
name: a sum of loads that need no check
kernel_name: unchecked
arg_out: 0 buffer int[8] 1 9 17 24 30 35 39 42
arg_in: 1 buffer int[64] repeat 1 2 3 4 5 6 7 8 9
!*/

kernel void last(global int *out, global const int *in) {
    int id = get_global_id(0), i = 0, value;
    do value = in[i++];
    while (value < id);
    out[id] = value;
}

kernel void sum(global int *out, global const int *in) {
    int id = get_global_id(0), i = 0, value = 1;
    do value = value * 3 + in[i++];
    while (i < id);
    out[id] = value * 100 + i;
}

__attribute__((noinline)) int search(global const int *in, int least) {
    for (int i = 0;; i++) {
        if (in[i] >= least) return 3 * in[i];
    }
}

kernel void found(global int *out, global const int *in) {
    out[get_global_id(0)] = search(in, get_global_id(0));
}

kernel void again(global int *restrict out, global const int *restrict in, global int *restrict trips) {
    int id = get_global_id(0);
    while (atomic_inc(&trips[id]) + 1 < in[id]) {}
    out[id] = in[id];
}

kernel void unchecked(global int *out, global const int *in) {
    uint id = get_global_id(0), i = 0;
    int sum = 0;
    do sum += in[id * 8 + i % 8];
    while (++i < id);
    out[id] = sum;
}
