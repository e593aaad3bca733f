// cl_khr_extended_bit_ops. A field may be empty or the whole word, which one shift cannot give.

#define SIGNED_S CONCAT(SIGNED_, T_BITS)
#define SIGNED_8 char
#define SIGNED_16 short
#define SIGNED_32 int
#define SIGNED_64 long
#define UNSIGNED_S CONCAT(u, SIGNED_S)
#define COUNT(n) ((UNSIGNED_T)(UNSIGNED_S)((n) & (T_BITS - 1)))

static UNSIGNED_T low_bits(uint count) {
    UNSIGNED_T below = ((UNSIGNED_T)1 << COUNT(count)) - (UNSIGNED_T)1;
    return count < T_BITS ? below : (UNSIGNED_T)(UNSIGNED_S)-1;
}

T bitfield_insert(T base, T field, uint offset, uint count) {
    UNSIGNED_T mask = low_bits(count) << COUNT(offset);
    UNSIGNED_T placed = AS(UNSIGNED_T, field) << COUNT(offset);
    return AS(T, bitselect(AS(UNSIGNED_T, base), placed, mask));
}

UNSIGNED_T bitfield_extract_unsigned(T base, uint offset, uint count) {
    return (AS(UNSIGNED_T, base) >> COUNT(offset)) & low_bits(count);
}

SIGNED_T bitfield_extract_signed(T base, uint offset, uint count) {
    UNSIGNED_T mask = low_bits(count);
    UNSIGNED_T sign = mask ^ (mask >> 1);
    UNSIGNED_T extended = (bitfield_extract_unsigned(base, offset, count) ^ sign) - sign;
    return AS(SIGNED_T, extended);
}

// Swaps halves, then the halves of each half, down to single bits.
T bit_reverse(T x) {
    UNSIGNED_T bits = AS(UNSIGNED_T, x);
    UNSIGNED_T mask = (UNSIGNED_T)(UNSIGNED_S)-1;
#pragma unroll
    for (uint width = T_BITS / 2; width > 0; width /= 2) {
        mask ^= mask << COUNT(width);
        bits = ((bits >> COUNT(width)) & mask) | ((bits & mask) << COUNT(width));
    }
    return AS(T, bits);
}
