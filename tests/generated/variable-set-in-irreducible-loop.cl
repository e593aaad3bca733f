// On vulkan:flags=-arch=spir: element 2 of argument 1 is 0, not 25303
/*!
[config]
kernel_name: generated

[test]
dimensions: 3
global_size: 10 10 6
global_offset: 32 0 16
arg_in: 0 buffer ushort[608] repeat 55265 65535 25303 255 58568 65534 19987 65279 1 26 20 33 \
    15046 34548 14549 14 59 25505 32768 60630 1 65534 45837 65534 36141 32769 29004 47 6309
arg_out: 0 buffer ushort[608] repeat 55265 65535 25303 255 58568 65534 19987 65279 1 26 20 33 \
    15046 34548 14549 14 59 25505 32768 60630 1 65534 45837 65534 36141 32769 29004 47 6309
arg_in: 1 buffer uint[600] repeat 230067023 1062545145 4294967294 4294967294 1177600069 2408836531 \
    56 174972103 2 4294967293 3046053506 4261735717 1 9 0 4294967295 1174945395 23 1 50 2960764199 \
    1793782909 32768 1 0 65536 2589876512 129 200795550
arg_out: 1 buffer uint[600] repeat 4294957025 4294967295 25303 255 4294960328 4294967294 19987 \
    4294967039 1 26 20 33 15046 4294936308 14549 14 59 25505 4294934528 4294962390 1 4294967294 \
    4294947597 4294967294 4294937901 4294934529 29004 47 6309
!*/

kernel void generated(global ushort *own3, global uint *out)
{
    uint x = get_global_id(0) - get_global_offset(0);
    uint y = get_global_id(1);
    uint z = get_global_id(2) - 16;
    uint g = (z * 10 + y) * get_global_size(0) + x;
    uint r = 0;
    int v4 = ((int)1);
    int *p5 = (int *)&v4;
    {
        int fuel6 = 4;
        label7: {
            (*(1 ? &(*p5) : &(*p5))) = (int)(short)own3[g];
            if (((*p5) > ((int)1)) && fuel6-- > 0) goto label10;
        }
        label8: {
            p5 = &(*p5);
        }
        if (1 && fuel6-- > 0) goto label7;
        label10: {
            if (1 && fuel6-- > 0) goto label8;
        }
    }
    r = r * 33 + (uint)v4;
    out[g] = r;
}
