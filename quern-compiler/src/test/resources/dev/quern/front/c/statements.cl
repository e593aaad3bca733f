// Cases may stand inside other statements.
kernel void k(global int *p, int n) { switch (n % 2) { int unused; case 0: do { *p++ = 0; case 1: *p++ = 1; } while ((n -= 2) > 0); } }

// A switch takes ranges, enums, bools and no braces.
enum e { A, B };
kernel void k(global int *p, enum e v, ulong l) { switch (v) case A ... B: *p = 1; switch (l) { case -1: case 'a' ... 'z': default:; } switch (*p > 0) {} }

// A case may be a const variable, fall through by attribute, and precede a declaration.
kernel void k(global int *p) { const int one = 1; switch (*p) { case one: *p = 0; __attribute__((fallthrough)); case 2: int x = 2; *p = x; default: } }

// Jumps may enter loops and pass initialisers.
kernel void k(global int *p) { goto in; for (int i = 0; i < 3; i++) { int x = 1; in: x = 2; *p = x; break; } }

// Labels may be local to a block.
#define FIND(p) ({ __label__ found; int i = 0; for (; i < 4; i++) if (p[i]) goto found; found:; i; })
kernel void k(global int *p) { *p = FIND(p) + FIND(p); }

// Unrolling may be asked for in every usual way.
#define N 4
#define UNROLL _Pragma("unroll")
kernel void k(global int *p) {
    #pragma unroll
    for (int i = 0; i < N; i++)
        #pragma unroll N
        while (*p) --*p;
    #pragma unroll(N / 2)
    do ++*p; while (*p < 9);
    UNROLL for (;;) break;
    #pragma nounroll
    for (;;) break;
    #pragma clang loop unroll(full)
    for (;;) break;
    __attribute__((opencl_unroll_hint(2))) for (;;) break;
}

// A request to unroll may be repeated.
// unlike clang
kernel void k(void) {
    #pragma unroll
    #pragma unroll
    for (;;) break;
}

// A request to unroll needs a loop.
kernel void k(global int *p) {
    #pragma unroll // error: a request to unroll must come just before a loop
    *p = 1;
}

// Pragmas of other compilers are ignored.
#pragma OPENCL EXTENSION cl_amd_printf : enable // warning: extension 'cl_amd_printf' is unknown or not supported; pragma ignored
#pragma OPENCL EXTENSION all : disable
#pragma OPENCL SELECT_ROUNDING_MODE rte
#pragma clang diagnostic ignored "-Wunused"
kernel void k(void) {
    #pragma OPENCL FP_CONTRACT OFF
    #pragma ivdep
    #pragma omp simd
    for (;;) break;
}

// A void function may return a void expression.
void f(void) {} void g(void) { return f(); }

// A for loop may declare several variables, and a struct.
kernel void k(global int *p) { for (int i = 0, *q = &i; i < 2; i++, p++) { int i = *q; *p = i; } }

// A function that may end without a value warns.
int f(int x) { if (x) return 1; } // warning: 'f' may end without returning a value
int g(int x) { while (1) if (x) return 1; }
kernel void k(global int *p) { *p = f(*p) + g(*p); }

// Digraphs and spliced lines are accepted.
kernel void k(global int *p) <% p<:0:> = 1\
2; %>

// Jumps need their targets.
void f(int x) {
    break; // error: 'break' must be in a loop or a switch
    continue; // error: 'continue' must be in a loop
    case 1:; // error: this label must be in a switch
    goto finsh; // error: there is no label 'finsh' in this function [did you mean 'finish'?]
    finish:;
    finish:; // error: there is already a label named 'finish'
}

// Cases must be distinct constants.
void f(int x, float y) {
    switch (x) {
        case 1:
        case 2 - 1: // error: this value already has a case
        case x: // error: a case's value must be an integer known at compile time
        default:
        default:; // error: this switch already has a default
    }
    switch (y) {} // error: a switch needs an integer, not 'float'
}

// Results must fit the function.
void f(void) { return 1; } // error: the void function 'f' cannot return a value
int g(void) { return; } // error: 'g' must return a value of type 'int'

// A missing semicolon before a declaration is one error.
kernel void k(global int *p) {
    int a = 1 // error: expected ';' after the declaration
    int b = a;
    *p = b // error: expected ';' after the expression
}

// A struct that lacks its semicolon is one error.
struct s { int a; } // error: expected ';' after the declaration
kernel void k(global struct s *p) { p->a = 1; }
enum e { A } // error: expected ';' after the declaration
float4 f(void) { return A; }

// A missing closing brace is one error.
void f(int x) { if (x) { x++; }
kernel void k(global int *p) { *p = 1; } // error: a '}' is missing before the function 'k'

// A stray closing brace is one error.
void f(int x) { if (x) x++; }
    x--; // error: expected a type, found 'x'
    return;
}

// Each broken statement is reported.
kernel void k(global int *p) {
    *p = (1 + 2; // error: expected ')', found ';'
    for (int i = 0, i < 4; i++) *p = i; // error: expected ';' after the declaration, found '<'
    if *p > 0 { *p = 0; } // error: expected '(', found '*'
    p[1 = 2; // error: expected ']', found ';'
    *p = 1;
    else *p = 2; // error: this 'else' follows no 'if'
}

// A keyword cannot be a name.
kernel void k(global int *p) {
    int local = get_local_id(0); // error: 'local' is a keyword of OpenCL C and cannot be a name
    float half = 0.5f; // error: 'half' is a keyword of OpenCL C and cannot be a name
    int kernel = 3; // error: 'kernel' is a keyword of OpenCL C and cannot be a name
}

// Inline assembly is refused.
// unlike clang
kernel void k(void) { __asm__ volatile("nop"); } // error: inline assembly is not supported

// The address of a label is refused.
// unlike clang
kernel void k(void) { void *p = &&end; end:; } // error: OpenCL C cannot take the address of a label

// C++ is named for what it is.
template <typename T> T twice(T x) { return 2 * x; } // error: unknown word 'template' in a declaration [this is C++; clang can turn C++ for OpenCL into LLVM IR, which Quern reads]
void swap(int &a, int &b); // error: OpenCL C has no references; use a pointer

// Typographic quotes are refused.
constant char c = ‘1; // error: a typographic quote stands where C needs a plain one

// A comment does not excuse the assembly on the next line
// unlike clang
kernel void k(void) { __asm__("// wait\n nop"); } // error: inline assembly is not supported

// Empty assembly still has rules
void a(int x) { __asm__("" : "r"(x)); } // error: an output's constraint must start with '=' or '+'
void b(int x) { __asm__("" : "=r"(x + 1)); } // error: cannot assign to a temporary value
void c(int x) { __asm__("" :: "+r"(x)); } // error: an input's constraint cannot have '=' or '+'
void d(int x) { __asm__("" : "=r"(x) : "1"(x)); } // error: there is no output 1 to tie this input to
void e(void) { __asm__ goto("" :::: away); } // error: there is no label 'away' in this function

// Two functions with one symbol have one type
// unlike clang
int one(int x) { return x; }
float other(float x) __asm__("one"); // error: 'float other(float)' has the symbol of 'int one(int)', but another type

// A label cannot hide recursion
// unlike clang
void again(void) __asm__("f");
void f(void) { again(); } // error: OpenCL C does not allow recursion: again -> f -> again
