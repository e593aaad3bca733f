/* A half_ form is another function: the native_ one if that keeps the bound and the edge cases. */

T half_recip(T x) { return native_recip(x); }
T half_rsqrt(T x) { return native_rsqrt(x); }
T half_exp(T x) { return native_exp(x); }
T half_exp2(T x) { return native_exp2(x); }
T half_exp10(T x) { return native_exp10(x); }
T half_log(T x) { return native_log(x); }
T half_log2(T x) { return native_log2(x); }
T half_log10(T x) { return native_log10(x); }
T half_powr(T x, T y) { return native_powr(x, y); }
T half_sin(T x) { return sin(x); }
T half_cos(T x) { return cos(x); }
T half_tan(T x) { return tan(x); }
