#include "host.h"

#include <dirent.h>
#include <ucontext.h>

static void *work(void *unused) {
    if (!context) open_device();
    compute();
    return unused;
}

static void small_stacks(void) {
    on_thread(work, PTHREAD_STACK_MIN + (16 << 10));
    for (size_t size = 128 << 10; size <= 1 << 20; size += 128 << 10) on_thread(work, size);
}

static int count_threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

static void *call_once(void *unused) {
    OK(clFinish(queue));
    return unused;
}

// The thread that started the JVM is the first to go.
static void short_lives(void) {
    on_thread(work, 1 << 20);
    int before = count_threads();
    for (int i = 0; i < 3000; i++) on_thread(call_once, i % 2 ? 1 << 20 : 160 << 10);
    compute();
    REQUIRE(count_threads() < before + 30);
}

static void *open_own(void *unused) {
    cl_uint count;
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    REQUIRE(count > 0);
    return unused;
}

static void all_at_once(void) {
    pthread_t threads[8];
    OK(clGetPlatformIDs(1, &platform, NULL));
    for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, open_own, NULL);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
    open_device();
    for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
}

static void coroutine(void) {
    ucontext_t caller, inner;
    work(NULL);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = malloc(1 << 20), .ss_size = 1 << 20};
    inner.uc_link = &caller;
    makecontext(&inner, compute, 0);
    swapcontext(&caller, &inner);
}

static void descend(int megabytes) {
    volatile char frame[1 << 20];
    for (size_t i = sizeof frame; i > 0; i -= 1024) frame[i - 1] = 0;
    if (megabytes) descend(megabytes - 1);
    call_once(NULL);
    REQUIRE(frame[1023] == 0);
}

// The test raises the limit on the stack.
static void deep_main_stack(void) {
    work(NULL);
    descend(50);
}

int main(int count, char **words) {
    REQUIRE(count == 2);
    CASE(small_stacks);
    CASE(short_lives);
    CASE(all_at_once);
    CASE(coroutine);
    CASE(deep_main_stack);
    return 2;
}
