/*!
[config]
name: clang's builtins on floats and vectors
require_device_extensions: cl_khr_fp64
global_size: 1 0 0

[test]
name: classes and comparisons
kernel_name: classes
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: C's math functions
kernel_name: math
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0

[test]
name: each lane, and all lanes
kernel_name: lanes
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant float LARGEST = __builtin_fmaxf(__builtin_fabsf(-3), 2);

kernel void classes(global int *failed, int one)
{
    float f = one, nan = as_float(0x7fc00000 + one), tiny = as_float(one), inf = INFINITY * f;
    CHECK(__builtin_isnan(nan) && __builtin_isinf(-inf) && __builtin_isfinite(1e300 * one));
    CHECK(__builtin_isnormal(f) && !__builtin_isnormal(tiny) && __builtin_issubnormal(tiny));
    CHECK(__builtin_iszero(as_float(one << 31)) && !__builtin_iszero(tiny));
    CHECK(__builtin_issignaling(as_double(0x7ff0000000000000 + one)) && !__builtin_issignaling(nan));
    CHECK(__builtin_isinf_sign(-inf) == -1 && __builtin_isinf_sign(inf) == 1 && !__builtin_isinf_sign(f));
    CHECK(__builtin_signbit(-f) && __builtin_signbitf(-one) && !__builtin_signbit((half)f));
    CHECK(__builtin_fpclassify(0, 1, 2, 3, 4, tiny) == 3 && __builtin_fpclassify(0, 1, 2, 3, 4, nan) == 0);
    CHECK(__builtin_fpclassify(0, 1, 2, 3, 4, f - 1) == 4 && __builtin_fpclassify(0, 1, 2, 3, 4, -f) == 2);
    CHECK(__builtin_isfpclass((half)-f, __FPCLASS_NEGNORMAL) && !__builtin_isfpclass(f, __FPCLASS_NEGNORMAL));
    CHECK_LANES(__builtin_isfpclass((float4)(nan, inf, -inf, f), __FPCLASS_QNAN | __FPCLASS_NEGINF),
                (int4)(1, 0, 1, 0));
    CHECK(__builtin_isgreater(f, 1 - 1e-12) && __builtin_islessequal(f, one) && !__builtin_isless(nan, f));
    CHECK(__builtin_isunordered(f, nan) && !__builtin_islessgreater(f, nan));

    CHECK(as_uint(__builtin_nanf("")) == 0x7fc00000 && as_uint(__builtin_nanf("0x12")) == 0x7fc00012);
    CHECK(as_uint(__builtin_nansf("")) == 0x7fa00000 && as_ulong(__builtin_nans("3")) == 0x7ff0000000000003);
    CHECK(as_ushort(__builtin_inff16()) == 0x7c00 && sizeof __builtin_inf() == 8 && LARGEST == 3);
}

kernel void math(global int *failed, int one)
{
    float f = one, whole;
    int exponent;
    CHECK(__builtin_nearbyintf(2.5f * f) == 2 && __builtin_roundeven(3.5 * f) == 4);
    CHECK(__builtin_lroundf(-2.5f * f) == -3 && __builtin_lrint(0x1p40 * f + 0.5) == 1L << 40);
    CHECK(__builtin_frexpf(12 * f, &exponent) == 0.75f && exponent == 4);
    CHECK(__builtin_modff(-2.25f * f, &whole) == -0.25f && whole == -2);
    CHECK(__builtin_remquof(7 * f, 2, &exponent) == -1 && (exponent & 7) == 4);
    CHECK(__builtin_scalbnf(f, 3) == 8 && __builtin_scalblnf(f, 1L << 32) == INFINITY);
    CHECK(__builtin_ilogbf(9 * f) == 3 && __builtin_fdimf(f, 3) == 0 && __builtin_canonicalizef(f) == 1);
    CHECK(fabs(__builtin_powif(2 * f, -2) - 0.25f) < 1e-6f && fabs(__builtin_erff(f) - 0.8427008f) < 1e-5f);
    CHECK(__builtin_nexttowardf(f, 1 + 1e-12) == 1 + FLT_EPSILON);
    CHECK(sizeof __builtin_erf(f) == 8 && sizeof __builtin_sqrtf16(f) == 2 && __builtin_fabsf16(-f) == 1);
}

kernel void lanes(global int *failed, int one)
{
    int4 i = (int4)(1, -2, 3, -4) * one;
    float4 f = (float4)(0.5f, -1.5f, 2.5f, 4) * one;
    CHECK_LANES(__builtin_elementwise_abs(i) - 2, (int4)(-1, 0, 1, 2));
    CHECK_LANES(__builtin_elementwise_max(i, -i), (int4)(1, 2, 3, 4));
    CHECK_LANES(__builtin_elementwise_min(f, (float4)(NAN, 0, 0, 5)), (float4)(0.5f, -1.5f, 0, 4));
    CHECK_LANES(__builtin_elementwise_roundeven(f), (float4)(0, -2, 2, 4));
    CHECK_LANES(__builtin_elementwise_fma(f, f, __builtin_elementwise_abs(f)), (float4)(0.75f, 3.75f, 8.75f, 20));
    CHECK_LANES(__builtin_elementwise_add_sat((char2)(100 * one), (char2)(100, -1)), (char2)(127, 99));
    CHECK_LANES(__builtin_elementwise_bitreverse((uchar2)(one, 6)), (uchar2)(128, 96));
    // Scalars meet as the operands of an operator do.
    CHECK(__builtin_elementwise_add_sat((char)(100 * one), (char)100) == 200);
    CHECK(__builtin_elementwise_max(-one, 2u) == UINT_MAX && __builtin_elementwise_min(one, 0.5f) == 0.5f);

    CHECK(__builtin_reduce_add(i) == -2 && __builtin_reduce_mul(i) == 24 && __builtin_reduce_min(i.xyz) == -2);
    CHECK(__builtin_reduce_and(i) == 0 && __builtin_reduce_or(i.xz) == 3 && __builtin_reduce_xor(i) == 0);
    CHECK(__builtin_reduce_add((uchar16)(17 * one)) == 16 && __builtin_reduce_max(f) == 4);
    CHECK(__builtin_reduce_max(as_uint4(i)) == -2u && __builtin_reduce_mul((ushort2)(-one)) == 1);
    CHECK_LANES(__builtin_shufflevector(f, (int4)(3, 6, 0, 0) * one), (float4)(4, 2.5f, 0.5f, 0.5f));
    CHECK_LANES(__builtin_shufflevector((int2)(1, 2), (int2)(3, 4), 3, 0), (int2)(4, one));
    CHECK(__builtin_vectorelements(float3) == 3 && __builtin_vectorelements(i) == 4);
}
