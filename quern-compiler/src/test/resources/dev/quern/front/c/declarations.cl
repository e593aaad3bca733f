// Specifiers come in any order.
long unsigned typedef int big; int const static constant table[] = {1};
void kernel k(int const global *restrict const p, char unsigned c) {}

// Declarators nest.
typedef int (row)[4], *(cells[2]), (*(grid))[4];
int (*pick(int (*rows)[4], int i))[4] { return rows + i; }
kernel void (k)(global int *(p)) { row r[2] = {{1}}; *p = (*pick(r, 1))[0]; }

// A variable, member, label or tag may share a typedef's name.
typedef int T;
struct T { T T; };
kernel void k(global T *p) { struct T s = {1}; { T T = s.T; T *= 2; *p = T; } T: ; }

// A program may reuse the names of builtins for variables.
kernel void k(global float *length, float step, int min, int dot) { float distance = step * min + dot; *length = distance; }

// A parameter may hide a built-in type.
kernel void k(global int *p, int size_t, int uchar4) { *p = size_t * uchar4; }

// Shared headers repeat the built-in typedefs.
typedef unsigned int uint; typedef unsigned char uchar; typedef unsigned long ulong;
typedef float float4 __attribute__((ext_vector_type(4)));

// Shared headers define the fixed-width types.
typedef signed char int8_t; typedef unsigned long long uint64_t; typedef long long int int64_t;
kernel void k(global uint64_t *p) { *p = 1ULL << 40; }

// Array parameters take qualifiers, 'static' and address spaces.
int f(const int a[static 2], local float t[][4], int b[const restrict]) { return a[0]; }
kernel void k(global int p[], constant float w[16]) {}

// A prototype cannot leave an array's length as a star.
int f(int n, int a[*]); // error: OpenCL C has no arrays of variable length

// Prototypes may be repeated, unnamed, local and without parameters.
int f(int, float *); int f(int a, float *b); extern int g(); static inline int h(void);
int g() { int f(int, float *); return 1; }

// A kernel may be declared first and defined without the keyword.
kernel void k(global int *p);
void k(global int *p) { *p = 1; }

// Attributes may stand in many places.
__attribute__((reqd_work_group_size(8, 8, 1))) kernel __attribute__((vec_type_hint(float4))) void
__attribute__((work_group_size_hint(8, 8, 1))) k(global int *__attribute__((aligned(16))) p __attribute__((unused))) {
    int __attribute__((aligned(8), unused)) a, __attribute__(()) b __attribute__((,unused,));
    done: __attribute__((unused));
}

// Attributes may follow a function's parameters.
float f(float x) __attribute__((overloadable, always_inline)) { return x; }
int f(int x) __attribute__((overloadable)) { return x; }

// Attributes that only tune another compiler are ignored.
__attribute__((num_simd_work_items(4))) // warning: unknown attribute 'num_simd_work_items' ignored
kernel void k(global int *p) {}

// An attribute may stand before the declaration in a for loop.
kernel void k(global int *p) { for (__attribute__((unused)) int i = 0; ; ) break; }

// Stray semicolons and empty declarations are harmless.
; struct s { int a;; }; ; void f(void) { ;; }; int;

// Structs may be empty, nested, anonymous and self-referential.
struct empty {};
struct node { global struct node *next; union { struct { int a, b; }; int2 v; }; struct inner { int c; } i; };
kernel void k(global struct node *n) { struct inner i = n->next->i; n->a = i.c + n->v.y + sizeof(struct empty); }

// Arrays may be flexible or of zero length.
struct a { int n; float items[]; }; struct b { int n; char none[0]; };
kernel void k(global struct a *p) { p->items[p->n] = sizeof(struct b); }

// A constant struct may fill its flexible array.
struct list { int n; int items[]; };
constant struct list primes = {3, {2, 3, 5}};
kernel void k(global int *p) { *p = primes.items[*p]; }

// An array's length may be any constant expression.
enum { N = 3 }; constant int M = 4;
kernel void k(void) { const int L = N * M; local int a[L + sizeof(int2)]; int b[(int)2.5f], c[N > 2 ? 1 : -1], d['a']; }

// Enums may be declared ahead, end in a comma and have a base type.
typedef enum colour colour; enum colour { RED, GREEN = RED + 2, }; enum small : uchar { ONE = 1 };
colour f(enum colour *c) { colour *same = c; return *same; }

// Variables at program scope may be tentative, extern or static.
extern constant int table[]; int count; int count; static global float scale = 2; global int *global cursor = &count;
kernel void k(global int *p) { static int calls; *p = table[*p] + *cursor + calls++ * scale; }
constant int table[] = {1, 2};

// A constant at program scope needs no address space.
const float pi = 3.14f; static const int sizes[] = {1, 2};
kernel void k(global float *p, int i) { *p = pi * sizes[i]; }

// Constants may hold addresses.
constant int a[4] = {1, 2, 3, 4}; constant int *constant ends[] = {a, &a[3], a + 1, 0};
constant char *constant names[] = {"one", "two" "three", &"four"[1]};
constant struct { constant int *p; } s = {&a[2] - 1};

// Constants may be computed from other constants.
// unlike clang
constant float a = 2.0f; constant float b = 1.0f / a; constant float4 v = (float4)(a, b, -a, M_PI_F);
constant int2 w = (int2)(1, 2) * 3; constant float c = as_float(0x3f800000);

// A kernel may have constant variables of its own.
kernel void k(global int *p) { constant int a[] = {1, 2}; static constant int b = 3; *p = a[*p] + b; }

// Samplers may be declared in every usual way.
const sampler_t a = CLK_FILTER_NEAREST; constant sampler_t b = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;
static constant const sampler_t c = 0;
float4 f(image2d_t i, sampler_t s) { sampler_t t = s; return read_imagef(i, t, (int2)0); }
kernel void k(image2d_t i, global float4 *p) { sampler_t d = CLK_FILTER_NEAREST; *p = f(i, a) + f(i, b) + f(i, c) + f(i, d) + f(i, CLK_FILTER_NEAREST); }

// A sampler's bits may come from a constant variable.
constant int bits = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
kernel void k(image2d_t i, global float4 *p) { const sampler_t s = bits; *p = read_imagef(i, s, (int2)0); }

// Images may be const, and typedefs may carry their access.
typedef write_only image2d_t target; typedef image2d_t source;
kernel void k(const read_only image2d_t a, target b, source c, image2d_t write_only d) { write_imagef(b, (int2)0, read_imagef(c, (int2)0)); }

// Events may be kept in arrays.
kernel void k(global int *g, local int *l) { event_t e[2]; e[0] = async_work_group_copy(l, g, 4, 0); e[1] = async_work_group_copy(l + 4, g, 4, (event_t)0); wait_group_events(2, e); }

// A typedef may carry an address space.
typedef global float gfloat; typedef local int tile[4]; typedef global int *buffer;
kernel void k(gfloat *p, const buffer q, restrict buffer r) { tile t; t[0] = *p; *q = t[0]; }

// 'typeof' takes types and expressions.
kernel void k(global int *p) { __typeof__(p) q = p; __typeof__(int[2]) a = {1, 2}; __typeof(*p + 0) b = a[1]; __auto_type c = q; *c = b; }

// A constant table may be read in the length of an array.
constant int sizes[] = {2, 3};
kernel void k(void) { int a[sizeof sizes / sizeof *sizes]; _Static_assert(sizeof a == 8, ""); }

// Initialisers may leave out braces, add them and designate.
typedef struct { int a[2]; struct { float x, y; } p; char name[4]; } S;
constant S items[] = {1, 2, 3, 4, "abc", [2].p.y = 1, {"d"}, [4] = {.name = "e", .a[1] = {5}}};
constant float2 pairs[] = {{1, 2}, (float2)(3, 4), (float2){5, 6}};

// Each scalar in an array of vectors fills a whole vector.
constant float2 pairs[2] = {1, 2, 3, 4}; // warning: too many values for 'float2[2]'

// A vector may be cleared with a single zero in braces.
kernel void k(global float4 *p) { float4 sums[4] = {0}; struct { int2 a; } s = {0}; float4 e = {}; *p = sums[1] + e; }

// A struct of vectors may be given one scalar for each.
kernel void k(global float4 *p) { struct { float4 a, b; } s = {1.0f, 2.0f}; *p = s.b; }

// Half is a storage format without the extension.
// options: -cl-std=CL1.2
kernel void k(global half *h, global float *f) { global half *next = h + 1; *f = vload_half(0, next) + sizeof(half); }

// Inline functions may be spelled in every usual way.
inline int a(void) { return 1; } extern inline int b(void) { return 2; } static __inline__ int c(void) { return 3; }
inline kernel void k(global int *p) { *p = a() + b() + c(); }

// A program may define a function that has a builtin's name.
float mad(float a, float b, float c) __attribute__((overloadable)); int popcount(int x, int y) { return x + y; }
kernel void k(global int *p) { *p = popcount(1, 2); }

// Identifiers may have dollars, accents and universal character names.
kernel void k(global int *p) { int a$b = 1, größe = 2, caf\u00e9 = 3; *p = a$b + größe + café; }

// Bit-fields are refused.
struct flags { uint a : 1; // error: OpenCL C has no bit-fields
    uint b; };

// Arrays of variable length are refused.
kernel void k(int n) { float a[n]; } // error: OpenCL C has no arrays of variable length [give the length with -D, or pass the kernel a local pointer]

// Pointers to functions are refused.
int f(int (*g)(int)); // error: OpenCL C has no function types or pointers to functions

// Device-side enqueue is refused.
// options: -cl-std=CL2.0
// unlike clang
kernel void k(void) { queue_t q; } // error: 'queue_t': device-side enqueue is not supported

// Variadic functions are refused.
int f(int a, ...); // error: OpenCL C has no variadic functions apart from printf

// Recursion is refused, however indirect.
// unlike clang
int g(int); int f(int x) { return g(x); } // error: OpenCL C does not allow recursion: g -> f -> g
int g(int x) { return f(x); }

// A function that is called must be defined.
// unlike clang
int f(int);
kernel void k(global int *p) { *p = f(1); } // error: 'f' is used but never defined

// A kernel's parameters are restricted.
// options: -cl-std=CL1.2
kernel void a(int *p) {} // error: a kernel's pointer parameter must point to global, constant or local memory
kernel void b(bool x) {} // error: a kernel's parameter cannot have the type 'bool'
kernel void c(size_t n) {} // error: a kernel's parameter cannot be a size_t, ptrdiff_t, intptr_t or uintptr_t, whose size the host does not know
kernel void d(global int *global *p) {} // error: a kernel's parameter cannot be a pointer to a pointer before OpenCL C 2.0
kernel void e(global int x) {} // error: a parameter itself cannot be global [did you mean the pointer 'global int *'?]
kernel int f(void) { return 0; } // error: a kernel must return void

// Address spaces restrict where variables stand.
// options: -cl-std=CL1.2
int a; // error: the program-scope variable 'a' must be in the constant address space
constant int b; // error: the constant variable 'b' needs an initialiser
void f(void) { local int c; } // error: only a kernel can declare a local variable
kernel void k(void) {
    local int d = 0; // error: a local variable cannot have an initialiser
    global int e; // error: a function's variable cannot be global
    if (1) { local int g; } // error: a local variable must be declared in the kernel's outermost block
}

// A constant's initialiser must be known.
constant float root = sqrt(2.0f); // error: the initialiser of constant variable 'root' must be known at compile time

// Declarations must agree.
int f(int);
float f(int); // error: 'float f(int)' conflicts with 'int f(int)'
typedef int T;
typedef float T; // error: the typedef 'T' was 'int' and cannot become 'float'
struct s { int a; };
struct s { int a; }; // error: 'struct s' is already defined
void g(int x) { int x; } // error: 'x' is already declared in this scope

// Types must be complete.
struct later;
void f(void) { struct later s; } // error: the variable 's' has the incomplete type 'struct later'
struct self { struct self inner; }; // error: a member cannot have the incomplete type 'struct self'

// The storage classes 'register' and 'auto' do not exist.
void f(void) { register int i; } // error: OpenCL C has no storage class 'register'

// A struct's tag needs its keyword.
struct point { int x; };
point origin(void); // error: unknown type name 'point' [did you mean 'struct point'?]

// A misspelt type or qualifier gets a suggestion.
void f(flaot4 x); // error: unknown type name 'flaot4' [did you mean 'float4'?]
kernel void k(__globl int *p) {} // error: unknown word '__globl' in a declaration [did you mean '__global'?]
__kernal void g(void) {} // error: unknown word '__kernal' in a declaration [did you mean '__kernel'?]

// CUDA's words are named for what they are.
__global__ void k(global int *p) { // error: unknown word '__global__' in a declaration [this is CUDA; OpenCL C has 'kernel']
    __shared__ float tile[16]; // error: unknown word '__shared__' in a declaration [this is CUDA; OpenCL C has 'local']
    *p = threadIdx.x; // error: undeclared name 'threadIdx' [this is CUDA; OpenCL C has 'get_local_id()']
}

// A macro that the host was to define is named.
DECLSPEC int f(int x) { return x; } // error: unknown word 'DECLSPEC' in a declaration [if it is a macro, define it with -DDECLSPEC=...]
kernel void k(global REAL *p) { // error: unknown type name 'REAL' [if it is a macro, define it with -DREAL=...]
    p[f(WIDTH)] = 0; // error: undeclared name 'WIDTH' [if it is a macro, define it with -DWIDTH=...]
}

// Only a variable outside any function's frame may fill its flexible array.
struct list { int n; int items[]; };
void f(void) { struct list l = {1, {2}}; } // error: only the outermost struct of a constant or global variable can have its flexible array filled

// Overloads may differ in const alone.
// options: -cl-std=CL2.0
int f(int *p) __attribute__((overloadable)) { return 1; } int f(const int *p) __attribute__((overloadable)) { return 2; }
kernel void k(global int *p, const local int *q) { *p = f(p) + f(q); }

// An initialiser with too many values only warns.
constant int a[1] = {1, 2}; // warning: too many values for 'int[1]'
constant char s[2] = "abc"; // warning: this string is too long for 'char[2]'
