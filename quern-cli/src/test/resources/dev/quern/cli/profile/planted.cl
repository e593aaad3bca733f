// Each kernel has one line that is far slower than the rest, which is marked with its name.
#include "planted.h"

kernel void math(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    float x = in[i] * 3.0f + 1.0f;
    float y = pow(x, 1.7f) + sin(x) * exp(x) + atan(x); // slow: math
    out[i] = y * 2.0f + x;
}

kernel void gather(global const uint *in, global uint *out) {
    uint i = get_global_id(0), mask = get_global_size(0) - 1;
    uint at = i * 2654435761u;
    uint found = in[in[in[in[at & mask] + i & mask] + at & mask] - i & mask]; // slow: gather
    out[i] = found + at;
}

// LLVM moves the slow load to its use, which is past the next lines' bounds checks.
kernel void sunk(global const uint *in, global uint *out) {
    uint i = get_global_id(0), mask = get_global_size(0) - 1;
    uint at = i * 2654435761u >> 7 & mask, sum = in[i];
    uint found = in[at] + in[at ^ 0x5555] + in[at ^ 0x2aaaa] + in[mask - at]; // slow: sunk
    sum += in[i ^ 64];
    out[i] = found * sum;
}

kernel void division(global const uint *in, global uint *out) {
    size_t i = get_global_id(0);
    ulong x = in[i] | 1, big = x * 0x9E3779B97F4A7C15;
    ulong y = big / x + ~big % (x + 2); // slow: division
    out[i] = y ^ x;
}

kernel void divergent(global const uint *in, global uint *out) {
    size_t i = get_global_id(0);
    uint x = (in[i] + i & 1023) + 1, steps = 0;
    while (x != 1) { x = x & 1 ? 3 * x + 1 : x / 2; steps++; } // slow: divergent
    out[i] = steps + 1;
}

kernel void atomics(global const uint *in, global uint *out) {
    size_t i = get_global_id(0);
    uint x = in[i] * 7 + 1;
    uint before = atomic_add(&out[x & 15], 1); // slow: atomics
    if (i >= 16) out[i] = before + x;
}

kernel void helper(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    float x = fabs(in[i]);
    out[i] = rough(x) + x;
}

kernel void macro(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    float x = fabs(in[i]) + 0.5f;
    float y = SPREAD(x); // slow: macro
    out[i] = y + x;
}

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void barriers(global const float *in, global float *out) {
    local float tile[64];
    size_t i = get_local_id(0);
    tile[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float x = tile[63 - i] + 2.0f;
    for (int k = 0; k < 50; k++) x = 3.0f / sqrt(x); // slow: barriers
    out[get_global_id(0)] = x;
}

// A large builtin that is called from very many places stays a function.
#define FOUR(y) tgamma(tgamma(tgamma(tgamma(y))))

kernel void called(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    float x = fabs(in[i]) + 0.5f;
    float y = tgamma(x);
    if (x > 1e30f) y = FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(y))))))));
    for (int k = 0; k < 20; k++) y = tgamma(y); // slow: called
    out[i] = y;
}
