// The source of main-1.bc and main-2.bc, which are named after their format versions.
typedef struct { int a; short b; uchar c; } Record;

Record swap(Record record);
extern constant int primes[];
inline int twice(int x) { return 2 * x; }
static int own(void) { return 1; }

kernel void k(global int *out, global uchar *bytes, short step) {
    Record swapped = swap((Record){twice(primes[2]), step, bytes[1]});
    out[0] = swapped.a;
    out[1] = swapped.b;
    out[2] = work_group_reduce_add(own());
    out[3] = convert_int(hypot((float2)(3, 5), (float2)(4, 12)).y + 0.5f);
    bytes[0] = swapped.c;
}
