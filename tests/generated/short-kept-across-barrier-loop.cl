// On cpu:cache=0,lanes=4: element 0 of argument 1 is 4293959906, not 1
/*!
[config]
kernel_name: generated

[test]
dimensions: 1
global_size: 144 0 0
local_size: 48 0 0
arg_in: 0 buffer uint[576] repeat 0 64 2141882561 2251234904 52 1 4294967293 4294967293 4 4294967294 \
    44 1088421862 3908948567 42471 0 4294967169 3827933943 1241567211 4172663479 4294967158 4294967294 \
    50 41400225 4294967294 1556321908 2147483647 150005958 4224647480 11
arg_in: 1 buffer uint[144] repeat 4294934527 129 1 2 4294967169 126 3070138566 4294967295 0 \
    1 3859204825 32769 3152172020 2 3967116520 5 4294950471 2992400661 2771103534 3628970569 923598008 \
    2147483646 38 756423371 2798854731 702733459 19 1775113584 4294967295
arg_out: 1 buffer uint[144] repeat 1 1717 133 4294581560 4294181336 4294967231 4294075637 364 \
    256345 4294967198 4294966439 4294963106 4294962743 4294967231 10297 4293959906 4294967198 1453 \
    1 4294517144 4294355906 4294771079 2113 34 4294967231 4294206152 4294561100 1651 4294967264
!*/

typedef struct { short f0; ulong f1; } Struct1;

kernel __attribute__((reqd_work_group_size(48, 1, 1))) void generated(global Struct1 *own6, global uint *out)
{
    int x = get_global_id(0);
    int g = x;
    int l = get_local_id(0);
    int m = get_local_size(0);
    local short2 tile8[96];
    uint r = 0;
    Struct1 v14[2] = {{own6[(g * 1009 % 144)].f0, ((ulong)1)}, {((short)1), ((ulong)1)}};
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = m / 2; s > 0; s >>= 1) {
        if (l < s) tile8[l] ^= tile8[l + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i15 = 0; i15 < 2; i15++) {
        r = r * 33 + (uint)v14[i15].f0;
    }
    out[g] = r;
}
