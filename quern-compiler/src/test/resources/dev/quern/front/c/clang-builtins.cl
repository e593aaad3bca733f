// Bit counts and the like are constant expressions
enum { SHIFT = __builtin_ctz(64), LENGTH = __builtin_strlen("four") };
_Static_assert(SHIFT == 6 && LENGTH == 4 && __builtin_bswap32(1) == 1 << 24, "");
constant float LEAST = __builtin_copysignf(1, -2);

// A builtin's name tells the preprocessor whether it is there
#if !__has_builtin(__builtin_nontemporal_load) || !__has_builtin(__builtin_reduce_add) || !__has_builtin(__sync_fetch_and_add) || !__has_builtin(__builtin_acosf)
#error missing
#endif
#if __has_builtin(__builtin_nonesuch) || __has_builtin(__sync_add) || __has_builtin(get_global_id)
#error made up
#endif

// printf has a second name
kernel void k(int n) { __builtin_printf("%d", n); }

// What cannot run is named
// unlike clang
void a(int n) { __builtin_alloca(n); } // error: '__builtin_alloca': allocating memory in a kernel is not supported
void b(void) { __builtin_sqrtl(2); } // error: '__builtin_sqrtl': a float of more than 64 bits is not supported
void c(void) { __builtin_return_address(0); } // error: '__builtin_return_address': access to the call stack or to code is not supported
void d(void) { __builtin_readcyclecounter(); } // error: '__builtin_readcyclecounter': reading a clock is not supported
void e(global char *p) { __atomic_test_and_set(p, 0); } // error: '__atomic_test_and_set': an atomic operation on one byte is not supported
void f(global short *p) { __sync_fetch_and_add(p, 1); } // error: '__sync_fetch_and_add' needs an object of 4 or 8 bytes that is aligned to its size, not 'global short *'

// Arguments are counted
void a(global int *p) { __builtin_nontemporal_store(p); } // error: '__builtin_nontemporal_store' takes 2 arguments, not 1
void b(void) { __builtin_prefetch(); } // error: '__builtin_prefetch' takes at least 1 argument, not 0
void c(global int *p) { __atomic_load_n(p); } // error: '__atomic_load_n' takes 2 arguments, not 1

// Arguments have their kinds
struct s { int a; };
void a(global struct s *p) { __builtin_nontemporal_load(p); } // error: '__builtin_nontemporal_load' needs a pointer to a number, a vector or a pointer, not 'global struct s *'
void b(float x, global int *p) { __builtin_add_overflow(x, 1, p); } // error: '__builtin_add_overflow' needs integers, not 'float'
void c(global float *p) { __builtin_mul_overflow(1, 1, p); } // error: '__builtin_mul_overflow' needs a pointer to an integer, not 'global float *'
void d(int n) { __builtin_align_up(n, 12); } // error: '__builtin_align_up' needs an alignment that is a power of two
void e(global int *p, int n) { __builtin_memcpy_inline(p, p, n); } // error: '__builtin_memcpy_inline' needs a size that is known at compile time
void f(float4 x) { __builtin_reduce_add(x); } // error: no overload of '__builtin_reduce_add' takes (float4)
void g(int n) { __builtin_bit_cast(struct s, (short)n); } // error: cannot reinterpret 'short' as 'struct s'

// Atomics need a fitting object
void a(global float *p) { __sync_fetch_and_add(p, 1); } // error: '__sync_fetch_and_add' cannot work on 'float'
void b(global int *p) { __c11_atomic_load(p, 0); } // error: '__c11_atomic_load' needs a pointer to an atomic type, not 'global int *'
void c(global const int *p) { __atomic_store_n(p, 1, 0); } // error: '__atomic_store_n' needs a pointer to an object that is not const, not 'global const int *'
void d(global int *p, long e) { __atomic_compare_exchange_n(p, e, 1, 0, 0, 0); } // error: '__atomic_compare_exchange_n' needs a pointer to 'int', not 'long'

// Atomics work in any version, and on pointers
// options: -cl-std=CL1.2
kernel void k(global int *p) { global int *q = p; __atomic_fetch_add(&q, 4, 0); __sync_fetch_and_add(__sync_swap(&q, p), 1); }

// A shuffle of constants is constant
constant int2 PICKED = __builtin_shufflevector((int2)(1, 2), (int2)(3, 4), 3, 0);

// A path that is disclaimed, or traps, needs no result
int a(int n) { switch (n) { case 1: return 2; default: __builtin_unreachable(); } }
int b(int n) { if (n) return 2; __builtin_trap(); }
int c(int n) { if (n) __builtin_unreachable(); } // warning: 'c' may end without returning a value
kernel void k(global int *p) { *p = a(*p) + b(*p) + c(*p); }
