// Uses of memory and calls that the random kernels lack. Each kernel fills out[0..1023].
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define NOINLINE __attribute__((noinline))
#define ID get_global_id(0)
#define LANE get_local_id(0)

typedef struct { bool flag; short s[5]; float3 v; global uint *p; } Mixed;
NOINLINE uint by_value(Mixed m, uint i) { m.s[i % 5] += 3; return m.flag + m.s[1] + m.v.z + *m.p; }
NOINLINE Mixed make(global uint *p, uint i) { return (Mixed){i & 1, {1, i}, (float3)(i), p}; }

kernel void structs_across_calls(global uint *out, global uint *in) {
    Mixed m = make(ID & 2 ? in + ID : in, ID);
    out[ID] = by_value(m, ID) + 7 * by_value(m, ID + 1);
}

NOINLINE ushort16 twist(ushort16 v, uint i) { v[i & 15] = v[(i >> 4) & 15] + 1; return v.sfedcba9876543210; }

kernel void wide_vectors_across_calls(global uint *out, global uint *in) {
    ushort16 v = vload16(ID % 60, (global ushort *)in + 1);
    for (uint i = 0; i < (ID & 3); i++) v = twist(v, in[ID] + i);
    ulong4 l = as_ulong4(v);
    out[ID] = l.x ^ l.w >> 29 ^ any(as_short16(v) > (short)30000) ^ as_uchar16(v.hi).s9;
}

kernel void atomics_of_two_widths_in_a_union(global uint *out, global uint *in) {
    local union { ulong l[4]; uint w[8]; uchar b[32]; } u;
    if (LANE < 32) u.b[LANE] = LANE;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&u.l[LANE & 1], (ulong)in[ID] << 7);
    atomic_max(&u.w[4 + (LANE & 3)], in[ID]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = u.w[LANE & 7] + u.b[LANE & 31];
}

kernel void events_in_an_array(global uint *out, global uint *in) {
    local uint tile[2][64];
    event_t events[2];
    for (int i = 0; i < 2; i++) events[(i + *in) & 1] = async_work_group_copy(tile[i], in + 64 * i, 64, 0);
    wait_group_events(2, events);
    out[ID] = tile[LANE & 1][LANE & 63];
}

global uint counts[3] = {4, 5, 6};
global uint *global second = &counts[1];
constant char *constant words[] = {"one", "three" + 1};

kernel void program_scope_pointers(global uint *out, global uint *in) {
    global uint *p = ID & 1 ? second : in;
    out[ID] = p[1] + second[-1] + words[ID >> 1 & 1][2] + (p == counts + 1);
}

typedef struct Node { struct Node *next; uint value; } Node;

kernel void list_in_private_memory(global uint *out, global uint *in) {
    Node a = {0, in[ID]}, b = {&a, 2}, c = {ID & 1 ? &a : &b, 3};
    uint sum = 0;
    for (Node *n = &c; n; n = n->next) sum = sum * 5 + n->value;
    out[ID] = sum;
}

kernel void pointers_as_integers(global uint *out, global uint *in) {
    global uint *volatile from_one = in - 1;
    global uint *p = from_one + 1 + ID;
    out[ID] = *p + (p - in) + ((uintptr_t)p & 12) + (from_one < in) + (p + 1 <= out || out + 1024 <= p);
}

kernel void halves(global uint *out, global uint *in) {
    half4 h = convert_half4(as_uchar4(in[ID])) * (half)0.37f;
    half narrow[4];
    vstore_half4_rtp(convert_float4(h) / 3, 0, narrow);
    out[ID] = as_uint(copysign(h.xy, -h.zw)) ^ as_ushort(narrow[ID & 3]);
}

kernel void collectives_of_a_large_group(global uint *out, global uint *in) {
    out[ID] = work_group_scan_exclusive_add(in[ID]) ^ work_group_reduce_min(in[ID]);
}
