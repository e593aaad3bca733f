// clspv's loads of halves from words. Whole words are read, so no target needs 16-bit storage.

#if N == 2
#define WORDS uint
#else
#define WORDS uint2
#endif

T NAME(size_t offset, const SPACE WORDS *words) {
    WORDS bits = words[offset];
    return CONCAT(vloada_half, N)(0, (const private half *)&bits);
}
