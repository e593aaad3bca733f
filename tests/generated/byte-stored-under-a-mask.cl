// On cpu:cache=0,lanes=16: element 0 of argument 4 is 0, not 2112
/*!
[config]
kernel_name: generated
build_options: -cl-opt-disable

[test]
dimensions: 3
global_size: 19 4 1
local_size: 8 2 1
arg_in: 0 int 19
arg_in: 1 int 4
arg_in: 2 buffer float[256] repeat 64 1715 -3 -1569 3 -5 62 -90 -1913 -1564 6 6 -93 0 -2 -1188 \
    -110 -1 1369 -295 -6 -125 -4 1829 7 -1613 -88 -103 -34
arg_in: 3 buffer float[31] repeat -6 3 38 -1458 102 -121 -6 1040 -118 4 -63 145 3 631 -5 -816 \
    -307 -124 10 -3 40 -268 1587 16 4 -793 -617 38 -4
arg_in: 4 buffer uint[76] repeat 122246906 56 65534 4010320035 2014272205 52 129 1500354036 \
    3 10 128 4294967294 4294967293 1 53 54 2 12194207 30 4294967295 128 3941940078 65536 51 3755586750 \
    4294967295 2836281035 1 67404278
arg_out: 4 buffer uint[76] repeat 2112 8415 0 0 99 0 2046 0 2112 8415 0 0 99 0 2046 0 2112 8415 0
!*/

typedef struct { uchar f0; char f1[3]; uchar f2; uint f3[41]; } Struct3;

__attribute__((noinline)) uint function22(int w, int k, const global float *in0, const constant float *in1, private Struct3 *v15, Struct3 a20, private uint *p21)
{
    uint r = 0;
    return r;
}

static uint function13(int w, int k, const global float *in0, const constant float *in1, float a11, float *p12)
{
    uint r = 0;
    Struct3 v15[2] = {{((uchar)1), {((char)1)}, convert_uchar_sat((*p12))}};
    {
        uint result = function22(w, k, in0, in1, v15, v15[0], &r);
        r += result;
    }
    for (int i16 = 0; i16 < 2; i16++) {
        r = r * 33 + (uint)v15[i16].f2;
    }
    return r;
}

kernel void generated(int width, int knob, const global float *in0, const constant float *in1, global uint *out)
{
    int w = width;
    int k = knob;
    int x = get_global_id(0);
    int y = get_global_id(1);
    int z = get_group_id(2) * get_enqueued_local_size(2) + get_local_id(2);
    int g = (z * 4 + y) * w + x;
    uint r = 0;
    float v6 = in0[get_local_id(0)];
    {
        uint result = function13(w, k, in0, in1, ((float)1), (float *)&v6);
        r += result;
    }
    out[g] = r;
}
