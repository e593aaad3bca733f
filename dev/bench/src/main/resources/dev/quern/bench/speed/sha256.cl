// The SHA-256 compression of one 16-word block for each work-item, with every round written out.
#define ROTR(x, n) rotate((x), (uint)(32 - (n)))
#define BIG0(x) (ROTR(x, 2) ^ ROTR(x, 13) ^ ROTR(x, 22))
#define BIG1(x) (ROTR(x, 6) ^ ROTR(x, 11) ^ ROTR(x, 25))
#define SMALL0(x) (ROTR(x, 7) ^ ROTR(x, 18) ^ ((x) >> 3))
#define SMALL1(x) (ROTR(x, 17) ^ ROTR(x, 19) ^ ((x) >> 10))
#define CHOOSE(x, y, z) (((x) & (y)) ^ (~(x) & (z)))
#define MAJORITY(x, y, z) (((x) & (y)) ^ ((x) & (z)) ^ ((y) & (z)))

#define LOAD(t) (w[t] = block[t])
#define EXPAND(t) \
    (w[(t) & 15] += SMALL1(w[((t) - 2) & 15]) + w[((t) - 7) & 15] + SMALL0(w[((t) - 15) & 15]))

#define ROUND(a, b, c, d, e, f, g, h, word, k) \
    h += BIG1(e) + CHOOSE(e, f, g) + (k) + (word); \
    d += h; \
    h += BIG0(a) + MAJORITY(a, b, c)

#define EIGHT_ROUNDS(WORD, t) \
    ROUND(a, b, c, d, e, f, g, h, WORD(t + 0), K[t + 0]); \
    ROUND(h, a, b, c, d, e, f, g, WORD(t + 1), K[t + 1]); \
    ROUND(g, h, a, b, c, d, e, f, WORD(t + 2), K[t + 2]); \
    ROUND(f, g, h, a, b, c, d, e, WORD(t + 3), K[t + 3]); \
    ROUND(e, f, g, h, a, b, c, d, WORD(t + 4), K[t + 4]); \
    ROUND(d, e, f, g, h, a, b, c, WORD(t + 5), K[t + 5]); \
    ROUND(c, d, e, f, g, h, a, b, WORD(t + 6), K[t + 6]); \
    ROUND(b, c, d, e, f, g, h, a, WORD(t + 7), K[t + 7])

constant uint K[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

constant uint START[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

kernel void sha256(global const uint *blocks, global uint *digests)
{
    size_t i = get_global_id(0);
    global const uint *block = blocks + 16 * i;
    uint w[16];
    uint a = START[0], b = START[1], c = START[2], d = START[3];
    uint e = START[4], f = START[5], g = START[6], h = START[7];

    EIGHT_ROUNDS(LOAD, 0);
    EIGHT_ROUNDS(LOAD, 8);
    EIGHT_ROUNDS(EXPAND, 16);
    EIGHT_ROUNDS(EXPAND, 24);
    EIGHT_ROUNDS(EXPAND, 32);
    EIGHT_ROUNDS(EXPAND, 40);
    EIGHT_ROUNDS(EXPAND, 48);
    EIGHT_ROUNDS(EXPAND, 56);

    global uint *digest = digests + 8 * i;
    digest[0] = START[0] + a;
    digest[1] = START[1] + b;
    digest[2] = START[2] + c;
    digest[3] = START[3] + d;
    digest[4] = START[4] + e;
    digest[5] = START[5] + f;
    digest[6] = START[6] + g;
    digest[7] = START[7] + h;
}
