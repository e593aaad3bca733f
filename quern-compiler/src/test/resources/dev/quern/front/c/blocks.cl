// Blocks need OpenCL C 2.0
// options: -cl-std=CL1.2
kernel void k(void) { int (^twice)(int) = ^(int x) { return 2 * x; }; } // error: blocks need OpenCL C 2.0 or later

// A block is no ordinary value
typedef int (^Block)(void);
Block a(void); // error: a function cannot return 'int (^)()'
void b(Block block); // error: a parameter cannot have the type 'int (^)()'
struct c { Block block; }; // error: a member cannot have the type 'int (^)()'
void d(void) { Block many[2]; } // error: an array of 'int (^)()' is not allowed
void e(void) { Block *pointer; } // error: a pointer to 'int (^)()' is not allowed
void f(void) { Block block = ^{ return 1; }; &block; } // error: cannot take the address of a block
void g(void) { Block block = ^{ return 1; }; !block; } // error: this operator cannot take 'int (^)()'
void h(void) { ^{ return ^{ return 1; }; }(); } // error: a function cannot return 'int (^)()'

// A block's variable is bound once
typedef int (^Block)(void);
void a(void) { Block block; } // error: the block 'block' needs an initialiser
void b(void) { Block block = ^{ return 1; }; block = block; } // error: cannot assign to a block
void c(void) { extern Block block; } // error: a block cannot be extern
void s(int n) { static Block block = ^{ return n; }; } // error: the static block 'block' cannot capture variables
void d(void) { Block block = ^{ return 1.f; }; block(); } // error: cannot convert 'float (^)()' to 'int (^)()' in this initialiser

// Which block is called is known at compile time
// unlike clang
typedef int (^Block)(void);
int a(int n) { Block one = ^{ return 1; }, two = ^{ return 2; }; return (n ? one : two)(); } // error: '?:' cannot choose between blocks
void c(void) { Block block = 0; } // error: cannot convert 'int' to 'int (^)()' in this initialiser

// What a block captures is read-only
void a(int n) { ^{ n++; }(); } // error: a block cannot assign to the captured 'n' [capture a pointer to it instead]
void b(void) { __block int n = 0; } // error: OpenCL C has no '__block' variables; capture a pointer instead

// A block's body is a function of its own
void a(void) { for (;;) ^{ break; }(); } // error: 'break' must be in a loop or a switch
void b(void) { out: ^{ goto out; }(); } // error: there is no label 'out' in this function
void c(void) { ^(int n, ...) {}(1); } // error: OpenCL C has no variadic functions apart from printf
void d(int n) { ^{ if (n) return 1; return 2u; }(); } // error: this block returns 'uint' here, but 'int' earlier [write the result's type after the '^']
void e(void) { void (^block)(int) = ^(int n) {}; block(); } // error: 'block' takes 1 argument, not 0

// Blocks do not recurse
// unlike clang
int (^const again)(int) = ^(int n) { return again(n); }; // error: the block 'again' cannot refer to itself: OpenCL C does not allow recursion
void f(void) { ^{ f(); }(); } // error: OpenCL C does not allow recursion: f -> __f_block_invoke -> f

// A block cannot be enqueued
// unlike clang
kernel void k(void) { get_kernel_work_group_size(^{}); } // error: 'get_kernel_work_group_size': device-side enqueue is not supported
