// Kernels that go as fast as the machine can. A vector of work-items fills one register.

#ifdef STEP
// Enough independent chains to hide each step's latency, and few enough to stay in registers.
kernel void arithmetic(global T *out, int steps, int one) {
    T a = one, b = get_global_id(0) + 1, chains[CHAINS];
    #pragma unroll
    for (int k = 0; k < CHAINS; k++) chains[k] = b + k;
    for (int i = 0; i < steps; i++) {
        #pragma unroll
        for (int k = 0; k < CHAINS; k++) {
            T x = chains[k];
            chains[k] = STEP;
        }
    }
    T sum = 0;
    #pragma unroll
    for (int k = 0; k < CHAINS; k++) sum += chains[k];
    out[get_global_id(0)] = sum;
}
#else
// Each thread has one group of one vector, which sweeps its own part of each buffer. A step reads
// READS blocks of one, writes WRITES blocks of another, and does both to UPDATES blocks of a third.
#define AT(blocks) (((get_group_id(0) * steps + i) * blocks + k) * get_local_size(0) + get_local_id(0))

kernel void bandwidth(global const uint4 *in, global uint4 *out, global uint4 *both,
                      global uint4 *sums, long steps, long sweeps) {
    uint4 sum = 1;
    for (long sweep = 0; sweep < sweeps; sweep++) {
        for (long i = 0; i < steps; i++) {
            for (int k = 0; k < READS; k++) sum += in[AT(READS)];
            for (int k = 0; k < WRITES; k++) out[AT(WRITES)] = sum;
            for (int k = 0; k < UPDATES; k++) both[AT(UPDATES)] += sum;
        }
    }
    sums[get_global_id(0)] = sum;
}
#endif
