// Modular powers in 64-bit arithmetic.
kernel void modpow(global const uint *bases, global uint *out, uint exponent, uint modulus)
{
    ulong base = bases[get_global_id(0)] % modulus, result = 1;
    for (uint e = exponent; e > 0; e >>= 1) {
        if (e & 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    out[get_global_id(0)] = result;
}
