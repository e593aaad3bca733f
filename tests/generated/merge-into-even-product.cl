// On vulkan: element 3 of argument 3 is 4080, not 4294967214
/*!
[config]
kernel_name: generated

[test]
dimensions: 2
global_size: 6 4 0
local_size: 3 4 0
arg_in: 0 int 134
arg_in: 1 buffer int[24] repeat 1403024058 16 -1 -2 2041798912 -1830036645 -2 -845881502 -2 \
    34 -231978900 1 2 1 -1 58 1960576917 35 24 -1 39 577682988 -1 1645983465
arg_out: 1 buffer int[24] 1403024058 16 -1 -2 2041798912 -1830036645 -2 -845881502 -2 34 -231978900 \
    1 2 1 -1 58 1960576917 35 24 -1 39 577682988 -1 1645983465
arg_in: 2 buffer int[25] NULL
arg_in: 3 buffer uint[24] repeat 6 3 38734528 4294967295 910487188 610748724 4294788722 41 \
    3588275 3455382488 411955752 4294967293 0 3 4160656380 4294967293 4294967294 4293210009 3 0 \
    4294967294 1 2815746765 35
arg_out: 3 buffer uint[24] 3513483908 3513483908 3513483908 4294967214 4294967214 4294967214 \
    3513483908 3513483908 3513483908 4294967214 4294967214 4294967214 3513483908 3513483908 3513483908 \
    4294967214 4294967214 4294967214 3513483908 3513483908 3513483908 4294967214 4294967214 4294967214
!*/

kernel void generated(int width, global int *own2, local int *tile3, global uint *out)
{
    int w = width - 128;
    int x = get_global_id(0);
    int y = get_group_id(1) * get_enqueued_local_size(1) + get_local_id(1);
    int g = y * w + x;
    int l = get_local_id(1) * get_local_size(0) + get_local_id(0);
    int m = get_local_size(0) * get_local_size(1);
    for (int i4 = l; i4 < 25; i4 += m) tile3[i4] = own2[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint r = 0;
    {
        ulong m8 = (((ulong)0x382aUL) * (ulong)tile3[0]), m9 = (ulong)tile3[0];
        if (m9 > m8) m8 = (m8 & 0xFF0L) | (m9 & ~0xFF0L);
        r ^= m8;
    }
    out[g] = r;
}
