// What the host programs share. Each is run as PROGRAM CASE, and is silent if the case holds.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (dprintf(2, "line %d: %s\n", __LINE__, #condition), _exit(99)))
#define OK(call) REQUIRE((call) == CL_SUCCESS)
#define MAKE(function, ...) \
    ({ cl_int status; __auto_type made = function(__VA_ARGS__, &status); OK(status); made; })
// The alarm ends a case that hangs.
#define CASE(name) if (!strcmp(words[1], #name)) return alarm(200), name(), 0

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void open_device(void) {
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = MAKE(clCreateCommandQueueWithProperties, context, device, NULL);
}

// Builds a kernel named k, and enqueues it.
static inline void start_on(cl_mem buffer, const char *source, const char *options, size_t items) {
    cl_program program = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    OK(clFlush(queue));
}

// The same on a new buffer of one word, which starts as `value`.
static inline cl_mem start(const char *source, const char *options, cl_uint value, size_t items) {
    cl_mem buffer = MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof value, &value);
    start_on(buffer, source, options, items);
    return buffer;
}

static inline cl_uint result(cl_mem buffer) {
    cl_uint value;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return value;
}

// Compiles and runs a kernel that no cache has.
static inline void compute(void) {
    static _Atomic unsigned count;
    unsigned step = getpid() * 100 + count++;
    char options[30];
    sprintf(options, "-DSTEP=%uu", step);
    const char *source = "kernel void k(global uint *a) { atomic_add(a, STEP); }";
    REQUIRE(result(start(source, options, 7, 1 << 12)) == 7 + (step << 12));
}

// Whether a file of this name is mapped into the process.
static inline int is_loaded(const char *name) {
    char line[5000];
    int found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) found |= strstr(line, name) != NULL;
    fclose(maps);
    return found;
}

static inline void on_thread(void *(*work)(void *), size_t stack) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, stack) == 0);
    REQUIRE(pthread_create(&thread, &attributes, work, NULL) == 0);
    pthread_join(thread, NULL);
}
