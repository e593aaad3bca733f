// On cpu:cache=0,isa=sse4: element 0 of argument 2 is 261215738, not 978683646
/*!
[config]
kernel_name: generated

[test]
dimensions: 1
global_size: 64 0 0
local_size: 32 0 0
arg_in: 0 buffer long[8704] repeat 5838633815095215870 3 -6737082420922326120 4450644196265500905 \
    -130 58 -3751003444513330606 2354698974314483475 -3 68 68 7764707164038839993 65 32768 -5945862396863982086 \
    4294967296 -3 -210199166 1 8040250358160628798 2147483648 19 3 46 65534 6009714334248785678 \
    3 53 1
arg_in: 1 buffer int[32] NULL
arg_in: 2 buffer uint[64] repeat 1 4294967249 2124792101 67 4294967167 1767166003 65537 57 \
    32768 1925408116 4294967294 306 65535 13 4279729674 2799063562 3062950389 3 4092784463 32767 \
    187865748 67 4294967039 254 13 54 0 2182462920 1885511515
arg_out: 2 buffer uint[64] repeat 978683646 123673662 68 1 1 4294967293 53 4084768130 3439185683 3 \
    4294967293 2860788306 2658719502 0 58 65534 261215738 261215738 261215738 261215738 261215738 \
    261215738 261215738 261215738 261215738 261215738 261215738 261215738 261215738 261215738 \
    261215738 261215738
!*/

kernel void generated(global long8 *own4, local int *tile5, global uint *out)
{
    int x = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
    int g = x;
    int l = get_local_linear_id();
    uint r = 0;
    int v8 = ((global int *)&own4[min((int)l, 16) * 64 + 0])[0];
    {
        int next = ((int)1);
        bool wanted = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (wanted) tile5[l] = next;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    r = r * 33 + (uint)v8;
    out[g] = r;
}
