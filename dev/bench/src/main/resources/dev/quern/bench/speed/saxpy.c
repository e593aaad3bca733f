// The twin of saxpy.cl, with a thread for each core and the kind of pages that Quern uses.
#include <stdlib.h>
#include <sys/mman.h>

float *allocate(long bytes)
{
    float *memory = aligned_alloc(2 << 20, bytes);
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void saxpy(long n, const float *factor, const float *restrict x, float *restrict y)
{
    float a = *factor;
#pragma omp parallel for simd
    for (long i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}
