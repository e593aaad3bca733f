// One kernel for each way in which the cpu device rewrites memory accesses and loops.
// Each reads random words, and is launched over SIZE x 4 work-items with n = SIZE.
#define PATTERN(name) kernel void name(global const uint *in, global uint *out, int n)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define ID (Y * n + X)

typedef struct { uint a; float b; int c; uint d, e, f; } Fields;

PATTERN(clamped) { out[ID] = in[Y * n + max(X - 1, 0)] - in[Y * n + min(X + 2, n - 1)]; }
// Runs that meet a clamp at either end, backwards, or only by wrapping.
PATTERN(clamped_runs) {
    uint sum = 0;
    for (int i = -n / 30; i <= n / 30; i++) {
        sum = sum * 3 + in[Y * n + clamp(X + i, 1, n - 2)] + in[clamp(n - X + i, 2, n - 3) + Y];
        sum += in[min((uint)(X + i), (uint)n - 1)] + in[max((long)X + i, 0L)];
    }
    out[ID] = sum + in[max((int)(X + 0x7FFFFFF3u), 0x7FFFFFF0) - 0x7FFFFFF0];
}

PATTERN(reversed) { out[4 * n - 1 - ID] = in[ID] + in[(ID + 5) % n] + in[ID / n]; }
PATTERN(swapped) { out[X * 4 + Y] = in[X * n + Y] * get_global_size(1) + get_global_size(0); }

PATTERN(swapped_groups) {
    out[X * n + Y] = in[X * n + Y] + get_local_id(0) / get_local_size(0) + get_group_id(2);
}

PATTERN(vectors_alike) {
    uint8 v = vload8(ID, in);
    vstore8(select(v * in[ID], v + (uint8)(1, 2, 3, 4, 5, 6, 7, n), v > 1u << 31), ID, out);
}

PATTERN(vectors_mixed) {
    uint4 v = vload4(ID, in);
    if (v.x & 1) vstore4(v.wzyx ^ v, ID, out);
    vstore3(vload3(ID, in) + 1, ID, out + 16 * n);
}

PATTERN(padded_vectors) {
    if (X % 5) ((global uint3 *)out)[ID].xyz = ((global const uint3 *)in)[ID] * 3;
    out[4 * ID + 3] = 0;
}

// Sums that stay as memory has them: with uniform and varying factors, and in loops that diverge.
PATTERN(vector_sums) {
    uint4 plain = 1, uneven = (uint4)(X, Y, 1, 2);
    uint3 triple = 0;
    for (int i = 0; i < n / 8; i++) {
        plain = plain * vload4(i, in) + vload4(ID + i, in) * in[i];
        triple = max(triple, vload3(ID * 5 + i, in) >> 3) + 1;
    }
    for (int i = 0; i < X % 5; i++) uneven ^= vload4(ID + i * n, in) * (uint)X + vload4(ID + i, in);
    vstore4(plain, ID, out);
    vstore3(triple, ID, out + 16 * n);
    out[32 * n + ID] = uneven.x - uneven.y * uneven.z + uneven.w + plain.y;
}

// Components that are used apart in the midst of code that treats them alike.
PATTERN(vectors_partly_alike) {
    uint4 a = vload4(ID, in), b = vload4(ID + 1, in), sum = a + b;
    for (int i = 0; i < n / 16 && sum.x > 1 << 28; i++) sum = sum.yxwz + (sum ^ vload4(ID + i, in));
    uint4 chain;
    chain.x = a.x * b.x + 1;
    chain.y = a.y * b.y + chain.x;
    chain.z = a.z * b.z + chain.y;
    chain.w = a.w * b.w + chain.z;
    vstore4(select(sum, chain, a > b), ID, out);
    global const uchar *bytes = (global const uchar *)in;
    vstore4(add_sat(vload4(ID, bytes), vload4(ID + 9, bytes)), ID, (global uchar *)(out + 16 * n));
}

// Each size of field, with records shorter and longer than a block of a register.
PATTERN(transposed) {
    uchar16 bytes = vload16(ID, (global const uchar *)in);
    vstore8(bytes.s05af16b3, ID, (global uchar *)out);
    ushort4 shorts = vload4(ID, (global const ushort *)in);
    vstore16((ushort16)(shorts.wzxy, shorts, 1, shorts.zyx, shorts + shorts.yxwz), ID, (global ushort *)out + 16 * n);
    ulong4 longs = vload4(ID, (global const ulong *)in);
    vstore2(longs.wx + longs.yz, ID, (global ulong *)out + 20 * n);
    vstore2(vload16(ID, in).sf2 ^ vload2(ID, in).yx, ID, out + 56 * n);
}

// Idle lanes lie in bounds, or far outside.
PATTERN(wide_records) {
    uint sum = vload4(0, in + ID).w + vload4(4 * n - ID, in).y;
    if (X % 7) sum += in[20 * ID + 5];
    if (ID < 3) sum += in[50000 * ID] + in[100000 - 50000 * ID];
    if (X != 40) for (int q = 0; q < 19; q++) out[20 * ID + q] = in[20 * ID + 18 - q] + sum;
}

PATTERN(fields) {
    global const Fields *from = (global const Fields *)in + ID;
    global Fields *to = (global Fields *)out + ID;
    to->c = from->a;
    to->a = from->c + from->f;
    to->b = from->d >> 9;
    to->f = to->c + from->e;
}

// Combining moves loads up and stores down, but never one past the other.
PATTERN(fields_in_place) {
    global uint *own = out + 8 * ID;
    own[1] = in[ID];
    uint first = own[4];
    own[2] = 7;
    own[5 - 4 * (in[ID] & 1)] += 3;
    own[3] = own[5] + own[1] + first;
}

PATTERN(byte_triples) {
    global const uchar *from = (global const uchar *)in + 3 * ID;
    global uchar *to = (global uchar *)out + 3 * ID;
    to[0] = from[2];
    to[1] = ~from[1];
    to[2] = from[0];
}

PATTERN(tables) {
    uint w = in[ID];
    out[ID] = in[w & 255] + in[n + (w >> 27)] + in[300 + w % 45] + in[clamp((int)w >> 26, 0, 9)]
            + ((global const uchar *)in)[(uchar)(w >> 8)] + ((global const ushort *)in)[w >> 25]
            + (((global const ulong *)in)[w & 127] >> 20);
}

// Each size of entry, in tables that fill part of a register, one, or several.
PATTERN(small_tables) {
    uint w = in[ID];
    global const uchar *bytes = (global const uchar *)(in + n);
    global const ushort *shorts = (global const ushort *)(in + Y);
    out[ID] = bytes[w & 15] + 3 * bytes[w % 17] + 5 * bytes[w >> 26] + 7 * bytes[w % 3]
            + shorts[w & 7] + 3 * shorts[w % 27] + in[w >> 29] + 3 * in[w % 9] + 5 * in[w & 3]
            + in[w >> 17];
}

// Lanes at constant distances that are no stride: close together, far apart, and in a loop.
PATTERN(uneven_strides) {
    uint sum = in[Y * n + X / 2] + 3 * in[X ^ 1] + 5 * in[X / 4 * 100 + X % 4] + vload4(X / 2, in).z;
    for (int i = X / 2; i < n; i += 8) sum += ((global const ushort *)in)[9 * i + X % 2 * 4L];
    sum += (in + X)[X / 4] + (in + (uint)(X + n))[X % 2];
    out[1024 * Y + (X ^ 3)] = sum;
    if (X % 5) out[1024 * Y + 256 + X / 2 * 4 + X % 2] = sum;
    vstore2((uint2)(sum, X), 1024 * (Y + 4) + X % 2 * 300 + X / 2, out);
}

// Negative numbers divide differently, which the test of a pattern must notice.
PATTERN(broken_patterns) {
    global const uint *middle = in + 1000;
    out[ID] = middle[(X - 32) / 2] + 3 * middle[(X - 32) % 4] + 5 * middle[(int)in[ID] % 900];
}

PATTERN(volatile_id) {
    volatile int id = ID;
    volatile int rounds = 0;
    while (rounds < 3) rounds++;
    out[id] = in[id] + rounds;
}

PATTERN(scattered) { if (in[ID] & 3) out[(ID * 37) & 1023] = in[in[ID] % 1000]; }

PATTERN(own_block) {
    for (int i = 0; i < n - 9; i++) out[ID * n + i] = in[ID * n + i] * 3;
}

PATTERN(own_block_backwards) {
    uint sum = 0;
    for (int i = in[ID] % n; i >= 2; i -= 3) sum += in[ID * n + i] * in[in[i] % 99 * n];
    out[ID] = sum;
}

PATTERN(own_rows) {
    uint a = 1, b = 2;
    for (int i = X % 3; i < n - 11; i++) {
        uint t = a;
        a = b * 3 + in[ID * n + i];
        out[ID * n + i] = b = t;
    }
    for (int i = in[ID] % 40; i > 2; i--) a = a * 31 + ((global const uchar *)in)[ID * n + i];
    out[ID * n + n - 1] = a;
}

PATTERN(accumulates_in_memory) {
    for (uint i = 0; i < in[ID] % 7; i++) out[ID] += in[i * n + X] ^ in[ID + 1];
}

// With no trips, the loop's accesses would be far out of bounds.
PATTERN(empty_loops) {
    for (int i = n; i < X; i++) out[X << 20] += in[X << 21] + in[(X << 22) + i];
    out[ID] = 1;
}

PATTERN(running_sums) {
    uint row[130];
    for (int i = 0; i <= n; i++) row[i] = in[i + X];
    for (int i = 1; i <= n; i++) row[i] = min(row[i], row[i - 1] + (in[i] >> 8));
    for (int i = 1; i < X % 6; i++) out[ID * 8 + i] = out[ID * 8 + i - 1] + row[n - i];
}

PATTERN(tally_sums) {
    atomic_add(&out[in[ID] % 13], in[ID]);
    atomic_dec(&out[5]);
}

PATTERN(tally_least) { atomic_min((global int *)&out[X % 11], (int)in[ID]); }
PATTERN(tally_greatest) { atom_max((global ulong *)out + X % 3, (ulong)in[ID] << 32); }
PATTERN(tally_bits) { atomic_and(&out[X % 11], in[ID] | in[ID + 1] | in[ID + 2]); }

PATTERN(retries) {
    uint old;
    do old = atomic_or(out, 0);
    while (atomic_cmpxchg(out, old, old + (in[ID] & 1) * X) != old);
}

#define MERGED(name, merge) \
    PATTERN(name) { \
        uint a = in[ID], b = in[ID + 1]; \
        out[ID] = b % 3 ? merge : a; \
    }

MERGED(merged_into_old_bits, bitselect(a, b, 0xFF0u))
MERGED(merged_into_new_bits, bitselect(b, a, 0xFF0u))
MERGED(merged_byte, (a & ~0xFFu) + convert_uchar_sat(as_float(b & 0x43FFFFFF)))
MERGED(merged_sign, as_uint(copysign(as_float(a), as_float(b))))
MERGED(merged_magnitude, as_uint(copysign(as_float(b), as_float(a))))

#define TEN(x) x x x x x x x x x x

PATTERN(long_chain_of_constants) {
    uint a = in[ID], b = in[ID + 1];
    bool odd = b & 1;
    TEN(TEN(a = 3 * a + (b >> 3) + 7; b += odd ? a >> 5 : 9;))
    out[ID] = a + b;
}

// Guards that whole vectors pass, that split one, and that none passes, up to the buffer's end.
PATTERN(guarded_ends) {
    int i = get_global_id(0), last = (1 << 17) - 1;
    if (get_global_id(1) != 0) return;
    if (i < 37) out[last - 36 + i] = in[last - 36 + i];
    if (i >= 5 && i < 70) out[i - 5] = in[i - 5] + 1;
    if (in[i] & 1) ((global short *)out)[1000 + i] = in[i];
    if (i % 3 != 1) out[2000 + 2 * i] = i;
}

// Masks of 32-bit and 64-bit data, joined with a uniform test, that are carried round a loop.
PATTERN(carried_masks) {
    int i = get_global_id(1) * n + get_global_id(0), steps = 0;
    ulong wide = (uint)in[i];
    bool flag = in[i] & 4;
    while (steps < n && wide > 9) {
        flag = (wide & 2) ? !flag : flag && steps != 3;
        wide = flag ? wide / 2 : wide - wide / 4;
        steps++;
    }
    out[i] = flag ? steps : -steps;
}

PATTERN(high_products) {
    uint a = in[ID], b = in[ID + 1], sum = 0;
    for (int i = 0; i < (int)(b & 3); i++) a = mul_hi(a, 0xD2511F53u) ^ b;
    sum += mul_hi(a, b) + 3 * mul_hi((int)a, (int)b) + 5 * mul_hi((int)b, -77777);
    out[ID] = sum + 7 * (uint)((long)(int)a * b >> 32) + 9 * mul_hi((uint)X, in[0]);
}

// The rare paths of these are not inlined, so they take the mask of their lanes as a parameter.
PATTERN(masks_as_parameters) {
    uint x = in[ID];
    out[ID] = (int)fmod((float)x, 7.0f) + (int)fmod(x * 0x1p20, 11.0) + (int)(99 * sin((float)x));
}

// More components than there are registers.
PATTERN(wide_chains) {
    float16 x = convert_float16(vload16(ID, in) & 255) / 512, y = x.s123456789abcdef0;
    for (int i = 0; i < n / 30; i++) {
        x = fma(y, x, -y), y = fma(x, y, x), x = fma(y, x, -y), y = fma(x, y, x);
        x = fma(y, x, -y), y = fma(x, y, x), x = fma(y, x, -y), y = fma(x, y, x);
    }
    vstore16(as_uint16(x + y), ID, out);
}
