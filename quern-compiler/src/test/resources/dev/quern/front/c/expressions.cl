// Vector literals mix scalars and vectors.
kernel void k(global float8 *p, float2 a, float3 b) { *p = (float8)(a, 1, b, (float2)(2)); p[1] = (float8)0; p[2] = (float8)(*p); }

// A vector literal may be followed by components, a subscript or an operator.
kernel void k(global float *p) { *p = (float4)(1, 2, 3, 4).z + (float2)(1, 2)[1] + ((float2)(1) * 2).x + -(float2)(1, 2).yx.x; }

// A vector literal's type may be const or a typedef.
typedef int2 pair;
kernel void k(global int2 *p) { *p = (const int2)(1, 2) + (pair)(3, 4) + (pair){5, 6}; }

// Components chain, and may be assigned.
kernel void k(global int16 *p) { int16 v = *p; v.hi.lo.odd = v.sFa; v.even.s01 += 1; v.S3++; (v).lo.x = 0; p->s45 = v.xy; p[1].odd = v.lo; }

// Components may be named by colour.
kernel void k(global float4 *p) { p->rgb = p->bgr * p->a; }

// A call's result has components and members.
typedef struct { int a[2]; } S; S make(void) { S s = {{1, 2}}; return s; }
kernel void k(global int *p) { *p = make().a[*p] + vload4(0, p).w + (p[1] ? make() : make()).a[0]; }

// Scalars widen to vectors in operators, assignments, arguments and results.
float4 f(float4 x) { return 1; }
kernel void k(global float4 *p, global uchar4 *u, int i) { *p = 2 * f(i) / 3.0f; *u = *u + (uchar)1; *u = 5; *u <<= i; *p = i ? *p : 0; }

// An int constant may not meet a vector of a narrower type.
kernel void k(global uchar4 *u, global short2 *s) { *u = *u + 1; } // error: the scalar operand's type 'int' outranks the components of 'uchar4' [cast the scalar to 'uchar']

// An unsigned scalar may not meet a vector of signed components.
kernel void k(global int2 *p, uint u) { *p = *p + u; } // error: the scalar operand's type 'uint' outranks the components of 'int2' [cast the scalar to 'int']

// A signed scalar may meet a vector of unsigned components.
kernel void k(global uint2 *p, int i, global ulong2 *q, global float2 *f, long l) { *p = *p * i; *q += i; *f *= l; }

// A double constant may not meet a vector of floats.
kernel void k(global float4 *p) { *p = *p * 0.5; } // error: the scalar operand's type 'double' outranks the components of 'float4' [cast the scalar to 'float']

// With single-precision constants it may.
// options: -cl-single-precision-constant
kernel void k(global float4 *p) { *p = *p * 0.5; }

// Vectors compare, negate and choose by lane.
kernel void k(global float4 *p, global int4 *m) { *m = !*p || (*p > 0 && *m); *p = *m ? *p : 1.0f; *m = *p == *p ? 1 : 2; }

// Vectors shift by vectors of another type.
kernel void k(global long2 *p, int2 n, uchar2 c) { *p = *p << n >> c; }

// A scalar may not be shifted by a vector.
kernel void k(global int2 *p) { *p = 1 << *p; } // error: '<<' cannot take 'int' and 'int2'

// Signed and unsigned vectors do not mix.
kernel void k(global int4 *p, uint4 u) {
    *p = u; // error: cannot convert 'uint4' to 'int4' in this assignment [convert_int4() converts the values]
    *p = *p + u; // error: the vector operands have different types, 'int4' and 'uint4' [convert_int4() converts the values]
    *p = (int4)u; // error: cannot cast 'uint4' to 'int4' [convert_int4() converts the values]
}

// Reinterpretation keeps the size.
kernel void k(global int *p, float3 f) { *p = as_int(as_uchar4(*p).wzyx) + as_int4(f).x + as_short2(1.0f).y; }

// A builtin takes mixed scalar and vector arguments.
kernel void k(global float4 *p, global int2 *i) { *p = clamp(*p, 0, 1) + mix(*p, *p, 0.5f) + fmax(*p, 0) + pow(*p, 2) + step(0.5f, *p) + mad(*p, 2.0f, 1.0f); *i = max(*i, 0) + mad24(*i, 2, *i); }

// A builtin takes an int beside a float.
kernel void k(global float *p) { *p = pow(*p, 2) + fmax(*p, 0) + native_divide(1, *p) + native_sqrt(2) + ldexp(*p, 2u); }

// A builtin takes a double constant beside a vector of floats.
kernel void k(global float4 *p) { *p = fmax(*p, 0.0) + clamp(*p, 0.0, 1.0) + mix(*p, *p, 0.5); }

// A builtin takes enums, bools and narrow integers.
enum { A = 1 };
kernel void k(global int *p, char c, ushort s) { bool b = c; *p = min(A, *p) + max(c, c) + abs(b) + mul24(s, 2) + select(1, 2, b) + convert_int(b); }

// Mixed arguments can be ambiguous.
kernel void k(global float *p, uint u) {
    *p = min(u, 1); // error: the call of 'min' with (uint, int) is ambiguous
    *p = sqrt(2); // error: the call of 'sqrt' with (int) is ambiguous
    *p = max(*p, 0.0); // error: the call of 'max' with (float, double) is ambiguous
}

// Builtins take pointers of every address space and qualifier.
kernel void k(global float *g, local float *l, constant float *c, volatile global int *v) { float a[4]; *g = vload4(0, a).x + vload2(0, l).x + vload3(0, c).x + sincos(*g, l) + fract(*g, a) + atomic_inc(v); }

// Builtins take volatile pointers with a warning.
// unlike clang
kernel void k(volatile local float *l, global float4 *g) { *g = vload4(0, l); } // warning: converting 'local volatile float *' to 'local const float *' for argument 2 of 'vload4' drops 'volatile'

// The fence of a pointer can be asked for.
// options: -cl-std=CL2.0
kernel void k(global int *p, const local int *l) { int x; *p = get_fence(p) + get_fence(&x) + get_fence(l); }

// Generic pointers take any named space but constant.
// options: -cl-std=CL2.0
int get(const int *p) { return to_global(p) ? *to_global(p) : *p; }
kernel void k(global int *g, local int *l) { int x = 0; int *p = *g ? (int *)g : l; generic void *v = &x; *g = get(p) + get(v) + *(local int *)p + (p == g); }

// With no version named, an unqualified pointer may be private.
void f(private int *p) {} void g(int *p) { f(p); }
kernel void k(void) { int x; int *p = &x; g(p); }

// With no version named, an unqualified pointer may be generic.
void f(int *p) {}
kernel void k(global int *p) { f(p); }

// Address spaces do not convert.
// options: -cl-std=CL1.2
void f(int *p);
kernel void k(global int *g, local int *l, constant int *c) {
    f(g); // error: cannot convert 'global int *' to 'private int *' for argument 1 of 'f': the address spaces differ
    l = g; // error: cannot convert 'global int *' to 'local int *' in this assignment: the address spaces differ
    g = (global int *)c; // error: cannot cast 'constant int *' to 'global int *': the address spaces differ [cast to 'constant int *']
    *c = 1; // error: cannot assign to constant memory [use a global pointer for a buffer that the kernel writes]
}

// Null fits every pointer.
kernel void k(global int *g, local int *l, constant int *c) { g = 0; l = NULL; c = NULL; c = (void *)0; if (g != NULL && !l && c == 0) g = g ? NULL : g; g = '\0'; }

// Pointers to void can be moved, and pointers become integers.
kernel void k(global void *v, global ulong *p) { v += 4; *p = (ulong)v + (uint)(size_t)(v - 1) + ((global char *)v - (global char *)p); p = (global ulong *)*p; }

// Careless pointer conversions only warn.
kernel void k(const global int *c, global float *f) {
    global int *p = c; // warning: converting 'global const int *' to 'global int *' in this initialiser drops 'const'
    p = f; // warning: converting 'global float *' to 'global int *' in this assignment changes the type pointed to
}

// Integers and pointers need a cast.
kernel void k(global int *p) {
    int i = p; // error: cannot convert 'global int *' to 'int' in this initialiser
    p = 4; // error: cannot convert 'int' to 'global int *' in this assignment
}

// 'offsetof' may be written by hand.
struct s { char a; int b[3]; };
constant int at = (int)(size_t)&((struct s *)0)->b[1];
_Static_assert(__builtin_offsetof(struct s, b[1]) == 8, "");

// GNU C's expressions are accepted.
#define MAX(a, b) ({ __typeof__(a) x = (a), y = (b); x > y ? x : y; })
kernel void k(global int *p, int n) { *p = MAX(n, 1) + (n ?: 2) + __builtin_expect(n, 0) + __extension__ 0b101 + __alignof__(n) + _Generic(n, int: 1, default: 2); }

// A statement expression may end in a labelled statement.
kernel void k(global int *p) { *p = ({ int r = 0; if (*p) goto out; r = 1; out: r; }); }

// Clang's builtins for bits are accepted.
kernel void k(global uint *p, ulong l) { *p = __builtin_clz(*p) + __builtin_ctzl(l) + __builtin_popcount(*p) + __builtin_bswap32(*p) + __builtin_rotateleft32(*p, 3) + __builtin_abs(-1) + __builtin_ffs(*p) + __builtin_bitreverse32(*p); }

// Clang's builtins for floats are accepted.
kernel void k(global float *p) { *p = __builtin_fabsf(*p) + __builtin_fmaf(*p, 2, 3) + __builtin_isnan(*p) + __builtin_isinf(*p) + __builtin_isfinite(*p) + __builtin_ldexpf(*p, 2); }

// Clang's hints are accepted.
kernel void k(global int *p) { __builtin_assume(*p > 0); if (__builtin_unpredictable(*p) || __builtin_expect_with_probability(*p, 1, 0.9)) __builtin_unreachable(); }

// Compound literals are objects.
typedef struct { int a, b; } S; int sum(const int *p) { return p[0] + p[1]; }
kernel void k(global S *p) { *p = (S){.b = sum((int[]){1, 2})}; S *q = &(S){1, 2}; q->a = (int){3}++; }

// Subscripts commute, and strings are arrays.
kernel void k(global char *p, int i) { i[p] = "0123"[i] + *"a" + sizeof "abc"; }

// Wide characters are refused.
// unlike clang
kernel void k(global int *p) { *p = L'a'; } // error: wide characters and strings are not supported

// Numbers come in every form.
constant double forms[] = {1., .5, 1e3, 1.E-3F, 0x1p4, 0x.8P+1f, 017, 0XFFu, 1lu, 09.5, 0e0, '\x7f', '\377'};

// A conditional may be void on one side.
void f(void) {}
kernel void k(int c) { c ? f() : (void)0; c ? f() : 0; (void)c, (void)0; }

// A float may be tested, though not by '?:'.
kernel void k(global float *p) { if (*p && !p[1]) while (*p) (*p)--; }

// A float cannot be the condition of '?:'.
kernel void k(global float *p) { *p = *p ? 1 : 2; } // error: the condition of '?:' cannot have the floating type 'float' [compare it with zero]

// Bools take part in arithmetic.
kernel void k(global int *p) { bool b = p, c = 0.5f; b |= *p; b++; c ^= b; *p = b + c - ~b + (b ? c : b); }

// printf takes vectors and strings.
kernel void k(float4 v, int c) { printf("%v4hlf %s %c\n", v, "text", 'c'); printf(c ? "a" : "b"); }

// printf takes a choice of strings.
kernel void k(int c) { constant char *name = "text"; printf("%s %s\n", c ? "yes" : "no", name); }

// Atomics of OpenCL C 2.0 are accepted.
// options: -cl-std=CL2.0
global atomic_int total = ATOMIC_VAR_INIT(0);
kernel void k(global atomic_uint *p) { local atomic_int n; atomic_init(&n, 0); atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_device); atomic_store(&total, atomic_load(&n)); }

// Components are checked.
kernel void k(global float2 *p, float4 v) {
    p->z = 1; // error: 'float2' has no component 'z'
    v.xx = *p; // error: cannot assign to the same component twice
    v.xg = *p; // error: 'float4' has no component 'xg' [components are named from one of xyzw, rgba and s0123..., or are lo, hi, even or odd]
    float *q = &v.x; // error: cannot take the address of a vector's component
    v = (float4)(1, 2, 3); // error: 'float4' needs 4 components, not 3
}

// Operands are checked.
typedef struct { int a; } S;
kernel void k(global float *p, S s, float4 v) {
    *p = *p % 2; // error: '%' cannot take 'float' and 'int' [fmod() gives a floating remainder]
    *p = ~*p; // error: this operator cannot take 'float'
    *p = s + 1; // error: '+' cannot take 'S' and 'int'
    if (v > 0) {} // error: a condition must be a number or a pointer, not 'int4' [any() and all() test the lanes of a vector]
    *p = v; // error: cannot convert 'float4' to 'float' in this assignment
    *p = as_float(v); // error: cannot reinterpret 'float4' (16 bytes) as 'float' (4 bytes)
}

// Only variables can be assigned.
kernel void k(const int c, global int *p) {
    int a[2];
    c = 1; // error: cannot assign to the read-only 'c'
    a = 0; // error: cannot assign to an object of type 'int[2]'
    *p + 1 = 2; // error: cannot assign to a temporary value
    (char)*p = 2; // error: cannot assign to a temporary value
}

// A struct with a const member at any depth cannot be assigned.
typedef struct { struct { const int a; } inner; } S;
void f(S *p) { p[0] = p[1]; } // error: cannot assign to an object of type 'S'

// A misspelt name gets a suggestion, once.
typedef struct { int width; } S;
kernel void k(global int *result, S s) {
    reslut[0] = 1; // error: undeclared name 'reslut' [did you mean 'result'?]
    reslut[1] = get_globl_id(0); // error: undeclared function 'get_globl_id' [did you mean 'get_global_id'?]
    *result = s.widht; // error: 'S' has no member 'widht' [did you mean 'width'?]
    *result = s->width; // error: '->' needs a pointer, not 'S' [did you mean '.'?]
}

// A misspelt macro gets a suggestion.
#define BLOCK_SIZE 4
kernel void k(global int *p) {
    *p = BLOCK_SIZ; // error: undeclared name 'BLOCK_SIZ' [did you mean 'BLOCK_SIZE'?]
    barrier(CLK_LOCAL_MEM_FENSE); // error: undeclared name 'CLK_LOCAL_MEM_FENSE' [did you mean 'CLK_LOCAL_MEM_FENCE'?]
}

// C's float functions get their OpenCL names.
kernel void k(global float *p) { *p = sqrtf(*p); } // error: undeclared function 'sqrtf' [did you mean 'sqrt'?]

// A function must be declared before its use.
kernel void k(global int *p) { *p = later(1); } // error: undeclared function 'later' [declare it before its first use]
int later(int x) { return x; }

// Calls are checked.
int f(int a, int b);
kernel void k(global int *p, write_only image2d_t image) {
    f(1); // error: 'f' takes 2 arguments, not 1
    f(1, p); // error: cannot convert 'global int *' to 'int' for argument 2 of 'f'
    dot(1.0f); // error: no overload of 'dot' takes (float)
    read_imagef(image, (int2)0); // error: no overload of 'read_imagef' takes (write_only image2d_t, int2)
    *p = int2(1, 2).x; // error: the type 'int2' cannot be called [write '(int2)(...)']
}

// Malformed constants are refused.
void f(void) {
    08; // error: '08' is not a valid number
    1f; // error: '1f' is not a valid number
    0x1.8; // error: '0x1.8' is not a valid number
    99999999999999999999; // error: this number does not fit in 64 bits
    ''; // error: a character constant cannot be empty
}

// A division by a constant zero warns.
kernel void k(global int *p) { *p /= 0; } // warning: division by zero

// An assignment that stands as a condition warns.
kernel void k(global int *p, int x) { if (x = 1) *p = 0; if ((x = 2)) *p = 1; } // warning: this condition is an assignment [write '==' to compare, or put the assignment in parentheses]
