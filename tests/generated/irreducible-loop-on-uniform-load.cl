// On vulkan:flags=-physical-storage-buffers -pod-pushconstant: element 0 of argument 3 is 0, not 4294967294
/*!
[config]
kernel_name: generated

[test]
dimensions: 2
global_size: 4 9 0
local_size: 2 4 0
arg_in: 0 int 4
arg_in: 1 int 32
arg_in: 2 buffer uint[1056] repeat 32766 1963159467 4294967294 3 1596364072 30 800673206 4294967167 \
    1 2671036755 1301258873 2 4294967293 4294967294 3277731593 1602634920 63 2147483647 11 40 2155445675 \
    1806230135 65535 42 954718491 3760467913 254 4294901758 67
arg_in: 3 buffer uint[36] repeat 879266843 4294726927 52 128 2 1055732661 3 3 4294967295 23 \
    445626281 2069666836 3889282352 4294967293 3965124018 826087751 4294967294 128 4260689120 3945643897 \
    3269546779 32768 3352272307 3626355100 604259675 4294967293 2 891544761 553397847
arg_out: 3 buffer uint[36] repeat 4294967294
!*/

kernel __attribute__((reqd_work_group_size(2, 4, 1))) void generated(int w, int k, const global uint *in0, global uint *out)
{
    size_t x = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
    size_t y = get_group_id(1) * get_enqueued_local_size(1) + get_local_id(1);
    size_t g = y * 4 + x;
    uint r = 0;
    int v1 = ((int)1);
    {
        int fuel15 = 3;
        if ((in0[w] & 64)) goto label17;
        if ((int)in0[0] && fuel15-- > 0) goto label19;
        label17: {
        }
        label19: {
            ((private int *)&v1)[0] = (int)((global char *)&in0[0])[0];
            if ((clamp((int)k + 1, 0, 32) >= 33) && fuel15-- > 0) goto label17;
        }
    }
    r = r * 33 + (uint)v1;
    out[g] = r;
}
