#include "host.h"

#include <sys/mman.h>

static void linger(void) { usleep(300000); }

static void exit_while_running(void) {
    atexit(linger);
    open_device();
    compute();
    start("kernel void k(volatile global uint *a) { while (*a) {} }", "", 1, 1 << 16);
    usleep(200000);
    printf("flushed\n");
    exit(42);
}

static cl_uint *shared;

static void unmap(void) { munmap(shared, 4096); }

static void exit_and_free_memory_in_use(void) {
    open_device();
    shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    atexit(linger);
    atexit(unmap);
    cl_mem buffer = MAKE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4096, shared);
    start_on(buffer, "kernel void k(volatile global uint *a) { while (!a[1]) *a = 1; }", "", 1);
    while (!*(volatile cl_uint *)shared) usleep(1000);
    printf("flushed\n");
    exit(42);
}

static void *compile_for_ever(void *unused) {
    for (;;) compute();
    return unused;
}

// The handler comes first, so it runs after any destructors of the compiler's libraries.
static void exit_while_compiling(void) {
    pthread_t thread;
    atexit(linger);
    open_device();
    compute();
    pthread_create(&thread, NULL, compile_for_ever, NULL);
    usleep(100000);
    printf("flushed\n");
    exit(42);
}

static void *give_up(void *unused) {
    abort();
    return unused;
}

// Stands for a driver's thread that finds its library's destructors at work.
static void abort_elsewhere(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, give_up, NULL);
}

static void exit_while_aborting(void) {
    atexit(linger);
    atexit(abort_elsewhere);
    open_device();
    printf("flushed\n");
    exit(42);
}

static void abort_at_exit(void) {
    atexit(abort);
    open_device();
}

static int computes_last;

__attribute__((destructor)) static void destroy(void) {
    if (!computes_last) return;
    compute();
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
    printf("destructor\n");
}

static void handle_exit(void) {
    if (!context) open_device();
    compute();
    printf("handler\n");
}

static void first_call_at_exit(void) {
    computes_last = 1;
    atexit(handle_exit);
}

static void calls_at_exit(void) {
    first_call_at_exit();
    open_device();
    compute();
}

static void await_success(pid_t child) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static void fork_after(void) {
    open_device();
    compute();
    pid_t child = fork();
    if (!child) {
        cl_int status = CL_SUCCESS;
        cl_uint count = 1;
        REQUIRE(clFinish(queue) == CL_OUT_OF_RESOURCES);
        REQUIRE(!clCreateBuffer(context, 0, 4, NULL, &status) && status == CL_OUT_OF_RESOURCES);
        status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
        REQUIRE(status == CL_DEVICE_NOT_FOUND && count == 0);
        exit(0);
    }
    await_success(child);
    compute();
}

static void plain(void) {
    open_device();
    compute();
}

static void fork_before(void) {
    OK(clGetPlatformIDs(1, &platform, NULL));
    pid_t child = fork();
    plain();
    if (child) await_success(child);
}

static void fork_and_exec(void) {
    plain();
    pid_t child = fork();
    if (!child) _exit(execl("/proc/self/exe", "host", "plain", NULL));
    await_success(child);
}

int main(int count, char **words) {
    REQUIRE(count == 2);
    CASE(exit_while_running);
    CASE(exit_and_free_memory_in_use);
    CASE(exit_while_compiling);
    CASE(exit_while_aborting);
    CASE(abort_at_exit);
    CASE(first_call_at_exit);
    CASE(calls_at_exit);
    CASE(fork_after);
    CASE(fork_before);
    CASE(fork_and_exec);
    CASE(plain);
    return 2;
}
