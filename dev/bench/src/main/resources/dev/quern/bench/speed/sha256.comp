// sha256.cl in GLSL.
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Blocks { uint blocks[]; };
layout(binding = 1) writeonly buffer Digests { uint digests[]; };

#define ROTR(x, n) (((x) >> (n)) | ((x) << (32 - (n))))
#define BIG0(x) (ROTR(x, 2) ^ ROTR(x, 13) ^ ROTR(x, 22))
#define BIG1(x) (ROTR(x, 6) ^ ROTR(x, 11) ^ ROTR(x, 25))
#define SMALL0(x) (ROTR(x, 7) ^ ROTR(x, 18) ^ ((x) >> 3))
#define SMALL1(x) (ROTR(x, 17) ^ ROTR(x, 19) ^ ((x) >> 10))
#define CHOOSE(x, y, z) (((x) & (y)) ^ (~(x) & (z)))
#define MAJORITY(x, y, z) (((x) & (y)) ^ ((x) & (z)) ^ ((y) & (z)))

#define LOAD(t) (w[t] = blocks[16 * i + (t)])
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

const uint K[64] = {
    0x428a2f98u, 0x71374491u, 0xb5c0fbcfu, 0xe9b5dba5u, 0x3956c25bu, 0x59f111f1u, 0x923f82a4u, 0xab1c5ed5u,
    0xd807aa98u, 0x12835b01u, 0x243185beu, 0x550c7dc3u, 0x72be5d74u, 0x80deb1feu, 0x9bdc06a7u, 0xc19bf174u,
    0xe49b69c1u, 0xefbe4786u, 0x0fc19dc6u, 0x240ca1ccu, 0x2de92c6fu, 0x4a7484aau, 0x5cb0a9dcu, 0x76f988dau,
    0x983e5152u, 0xa831c66du, 0xb00327c8u, 0xbf597fc7u, 0xc6e00bf3u, 0xd5a79147u, 0x06ca6351u, 0x14292967u,
    0x27b70a85u, 0x2e1b2138u, 0x4d2c6dfcu, 0x53380d13u, 0x650a7354u, 0x766a0abbu, 0x81c2c92eu, 0x92722c85u,
    0xa2bfe8a1u, 0xa81a664bu, 0xc24b8b70u, 0xc76c51a3u, 0xd192e819u, 0xd6990624u, 0xf40e3585u, 0x106aa070u,
    0x19a4c116u, 0x1e376c08u, 0x2748774cu, 0x34b0bcb5u, 0x391c0cb3u, 0x4ed8aa4au, 0x5b9cca4fu, 0x682e6ff3u,
    0x748f82eeu, 0x78a5636fu, 0x84c87814u, 0x8cc70208u, 0x90befffau, 0xa4506cebu, 0xbef9a3f7u, 0xc67178f2u,
};

const uint START[8] = {
    0x6a09e667u, 0xbb67ae85u, 0x3c6ef372u, 0xa54ff53au, 0x510e527fu, 0x9b05688cu, 0x1f83d9abu, 0x5be0cd19u,
};

void main()
{
    uint i = gl_GlobalInvocationID.x;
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

    digests[8 * i + 0] = START[0] + a;
    digests[8 * i + 1] = START[1] + b;
    digests[8 * i + 2] = START[2] + c;
    digests[8 * i + 3] = START[3] + d;
    digests[8 * i + 4] = START[4] + e;
    digests[8 * i + 5] = START[5] + f;
    digests[8 * i + 6] = START[6] + g;
    digests[8 * i + 7] = START[7] + h;
}
