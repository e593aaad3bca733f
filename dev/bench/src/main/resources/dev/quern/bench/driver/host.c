// An ordinary OpenCL program that measures the first platform's first device: host MEASURE
// It prints lines of a name and a number. Times are in microseconds, and memory is in megabytes.
// "elapsed" is the monotonic clock at the first result, from which the caller takes its start.
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 64, CHAIN = 10000, ROUNDS = 15, OBJECTS = 1000000, SMALL = 4096, LARGE = 256 << 20 };
static const double WARM_UP = 1e6;

static const char *source =
    "kernel void empty(global int *a) {}\n"
    "kernel void add(global int *a, int n) { a[get_global_id(0)] += n; }\n"
    "kernel void count(global int *a, int n) {\n"
    "    int sum = a[get_global_id(0)];\n"
    "    for (int left = n; left > 0; left /= 2) sum++;\n"
    "    a[get_global_id(0)] = sum;\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel empty, add, count;
static cl_mem sums, large, other;
static char *host;
static cl_int status;

// What each element of `sums` should hold.
static cl_uint expected;

static void check(cl_int code, int line)
{
    if (code == CL_SUCCESS) return;
    fprintf(stderr, "host.c:%d: error %d\n", line, code);
    exit(1);
}

#define OK(call) check(call, __LINE__)
#define REQUIRE(condition) check(!(condition), __LINE__)
#define MAKE(variable, function, ...) (variable = function(__VA_ARGS__, &status), OK(status))

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static double resident(void)
{
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * (sysconf(_SC_PAGESIZE) / 1048576.0);
}

static void launch(cl_kernel kernel, cl_event *event)
{
    size_t items = kernel == empty ? 1 : ITEMS;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, event));
    expected += kernel != empty;
}

static void read_and_compare(void)
{
    cl_uint got[ITEMS];
    OK(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    REQUIRE(got[0] == expected && got[ITEMS - 1] == expected);
}

static void get_first_result(cl_command_queue_properties properties)
{
    cl_platform_id platform;
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    cl_int zeros[ITEMS] = {0}, one = 1;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    MAKE(context, clCreateContext, NULL, 1, &device, NULL, NULL);
    MAKE(queue, clCreateCommandQueueWithProperties, context, device, list);
    MAKE(program, clCreateProgramWithSource, context, 1, &source, NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    MAKE(add, clCreateKernel, program, "add");
    MAKE(sums, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros);
    OK(clSetKernelArg(add, 0, sizeof sums, &sums));
    OK(clSetKernelArg(add, 1, sizeof one, &one));
    launch(add, NULL);
    OK(clFinish(queue));
    read_and_compare();
}

// Launches.

static void finish(void)
{
    launch(empty, NULL);
    OK(clFinish(queue));
}

static void wait_for_event(void)
{
    cl_event event;
    launch(empty, &event);
    OK(clWaitForEvents(1, &event));
    OK(clReleaseEvent(event));
}

static void flush_and_finish(void)
{
    launch(empty, NULL);
    OK(clFlush(queue));
    OK(clFinish(queue));
}

static void poll_event(void)
{
    cl_event event;
    cl_int stage;
    launch(empty, &event);
    OK(clFlush(queue));
    do OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof stage, &stage, NULL));
    while (stage > CL_COMPLETE);
    OK(clReleaseEvent(event));
}

static void profile(void)
{
    cl_event event;
    cl_ulong start, end;
    launch(empty, &event);
    OK(clWaitForEvents(1, &event));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    REQUIRE(start <= end);
    OK(clReleaseEvent(event));
}

static void repeat(cl_kernel kernel, int times)
{
    for (int i = 0; i < times; i++) launch(kernel, NULL);
    OK(clFinish(queue));
}

static void chain(void) { repeat(add, CHAIN); }
static void one_loop(void) { repeat(count, 1); }
static void chain_of_loops(void) { repeat(count, CHAIN); }

static void chain_with_arguments(void)
{
    for (cl_int i = 0; i < CHAIN; i++) {
        OK(clSetKernelArg(add, 0, sizeof sums, &sums));
        OK(clSetKernelArg(add, 1, sizeof i, &i));
        launch(add, NULL);
        expected += i - 1;
    }
    OK(clFinish(queue));
}

static void chain_of_events(void)
{
    cl_event last = NULL, next;
    size_t items = ITEMS;
    for (int i = 0; i < CHAIN; i++, expected++, last = next) {
        OK(clEnqueueNDRangeKernel(queue, add, 1, NULL, &items, NULL, i > 0, i ? &last : NULL, &next));
        if (i) OK(clReleaseEvent(last));
    }
    OK(clFinish(queue));
    OK(clReleaseEvent(last));
}

// Small transfers between launches.

static void write_launch_read(void)
{
    cl_uint values[ITEMS];
    for (int i = 0; i < ITEMS; i++) values[i] = expected;
    OK(clEnqueueWriteBuffer(queue, sums, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL));
    launch(add, NULL);
    read_and_compare();
}

static void fill_launch_map(void)
{
    cl_uint *got;
    size_t size = ITEMS * sizeof *got;
    OK(clEnqueueFillBuffer(queue, sums, &expected, sizeof expected, 0, size, 0, NULL, NULL));
    launch(add, NULL);
    MAKE(got, clEnqueueMapBuffer, queue, sums, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL);
    REQUIRE(got[ITEMS - 1] == expected);
    OK(clEnqueueUnmapMemObject(queue, sums, got, 0, NULL, NULL));
}

// Buffers.

static void use_new_buffer(size_t size)
{
    cl_mem buffer;
    MAKE(buffer, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, size, host);
    OK(clSetKernelArg(empty, 0, sizeof buffer, &buffer));
    finish();
    OK(clReleaseMemObject(buffer));
}

static void small_buffer(void) { use_new_buffer(SMALL); }
static void medium_buffer(void) { use_new_buffer(1 << 20); }
static void large_buffer(void) { use_new_buffer(16 << 20); }

static void write_large(void)
{
    OK(clEnqueueWriteBuffer(queue, large, CL_TRUE, 0, LARGE, host, 0, NULL, NULL));
}

static void read_large(void)
{
    OK(clEnqueueReadBuffer(queue, large, CL_TRUE, 0, LARGE, host, 0, NULL, NULL));
}

static void copy_large(void)
{
    OK(clEnqueueCopyBuffer(queue, large, other, 0, 0, LARGE, 0, NULL, NULL));
    OK(clFinish(queue));
}

static void fill_large(void)
{
    cl_float value = 1.5f;
    OK(clEnqueueFillBuffer(queue, large, &value, sizeof value, 0, LARGE, 0, NULL, NULL));
    OK(clFinish(queue));
}

static void *map(cl_mem buffer, size_t size)
{
    void *bytes;
    MAKE(bytes, clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, bytes, 0, NULL, NULL));
    OK(clFinish(queue));
    return bytes;
}

static void map_small(void) { map(large, SMALL); }
static void map_large(void) { map(large, LARGE); }

static void wrap(size_t size)
{
    cl_mem buffer;
    MAKE(buffer, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, size, host);
    OK(clSetKernelArg(empty, 0, sizeof buffer, &buffer));
    launch(empty, NULL);
    REQUIRE(map(buffer, size) == host);
    OK(clReleaseMemObject(buffer));
}

static void wrap_small(void) { wrap(SMALL); }
static void wrap_large(void) { wrap(LARGE); }

// Whether a kernel's write shows at a pointer with no command to bring it there.
static int works_in_place(cl_mem buffer, volatile cl_int *at)
{
    cl_int before = *at;
    OK(clSetKernelArg(add, 0, sizeof buffer, &buffer));
    launch(add, NULL);
    OK(clFinish(queue));
    return *at == before + 1;
}

static void report_copies(void)
{
    cl_mem wrapped;
    cl_int *mapped;
    MAKE(mapped, clEnqueueMapBuffer, queue, large, CL_TRUE, CL_MAP_READ, 0, LARGE, 0, NULL, NULL);
    printf("mapped %d\n", works_in_place(large, mapped));
    // An address as malloc gives it, which is aligned to 16 bytes and no more.
    MAKE(wrapped, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, SMALL, host + 16);
    printf("wrapped %d\n", works_in_place(wrapped, (cl_int *)(host + 16)));
}

// Makes and releases ten objects.
static void make_objects(void)
{
    cl_command_queue own;
    cl_mem buffer, part, image;
    cl_kernel kernel;
    cl_sampler sampler;
    cl_program unbuilt;
    cl_event events[3];
    cl_buffer_region region = {0, SMALL / 2};
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    cl_sampler_properties sampling[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
    size_t items = 1;
    MAKE(own, clCreateCommandQueueWithProperties, context, device, NULL);
    MAKE(buffer, clCreateBuffer, context, CL_MEM_READ_WRITE, SMALL, NULL);
    MAKE(part, clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    MAKE(image, clCreateImage, context, CL_MEM_READ_ONLY, &format, &shape, NULL);
    MAKE(sampler, clCreateSamplerWithProperties, context, sampling);
    MAKE(unbuilt, clCreateProgramWithSource, context, 1, &source, NULL);
    MAKE(kernel, clCreateKernel, program, "empty");
    MAKE(events[0], clCreateUserEvent, context);
    OK(clSetKernelArg(kernel, 0, sizeof part, &part));
    OK(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &items, NULL, 1, &events[0], &events[1]));
    OK(clEnqueueMarkerWithWaitList(own, 0, NULL, &events[2]));
    OK(clSetUserEventStatus(events[0], CL_COMPLETE));
    OK(clFinish(own));
    for (int i = 0; i < 3; i++) OK(clReleaseEvent(events[i]));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(unbuilt));
    OK(clReleaseSampler(sampler));
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(own));
}

static void report_growth_over(int objects, const char *name)
{
    double before = resident();
    for (int made = 0; made < objects; made += 10) make_objects();
    printf("%s %f\n", name, resident() - before);
}

static void report_growth(void)
{
    report_growth_over(OBJECTS / 10, "settling");
    report_growth_over(OBJECTS, "million");
    report_growth_over(OBJECTS, "another");
}

// Times one round as the first thing that the process does, and more after a warm-up.
static void report_times(void (*step)(void), int steps)
{
    double warm = now() + WARM_UP;
    for (int round = 0; round <= ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < steps; i++) step();
        printf("%s %f\n", round ? "steady" : "fresh", (now() - start) / steps);
        while (now() < warm) step();
    }
    OK(clFinish(queue));
    read_and_compare();
}

static const struct {
    const char *name;
    void (*step)(void);
    // How many steps make a round; 0 for a step that prints its own report.
    int steps;
    int needs_memory;
    cl_command_queue_properties properties;
} measures[] = {
    {"finish", finish, 2000, 0, 0},
    {"event", wait_for_event, 2000, 0, 0},
    {"flush", flush_and_finish, 2000, 0, 0},
    {"poll", poll_event, 2000, 0, 0},
    {"profile", profile, 2000, 0, CL_QUEUE_PROFILING_ENABLE},
    {"unordered", finish, 2000, 0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
    {"loop", one_loop, 2000, 0, 0},
    {"chain", chain, 1, 0, 0},
    {"loops", chain_of_loops, 1, 0, 0},
    {"arguments", chain_with_arguments, 1, 0, 0},
    {"graph", chain_of_events, 1, 0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
    {"write-read", write_launch_read, 2000, 0, 0},
    {"fill-map", fill_launch_map, 2000, 0, 0},
    {"small-buffer", small_buffer, 2000, 1, 0},
    {"medium-buffer", medium_buffer, 100, 1, 0},
    {"large-buffer", large_buffer, 10, 1, 0},
    {"write", write_large, 1, 1, 0},
    {"read", read_large, 1, 1, 0},
    {"copy", copy_large, 1, 1, 0},
    {"fill", fill_large, 1, 1, 0},
    {"map-small", map_small, 100, 1, 0},
    {"map-large", map_large, 100, 1, 0},
    {"wrap-small", wrap_small, 100, 1, 0},
    {"wrap-large", wrap_large, 100, 1, 0},
    {"copies", report_copies, 0, 1, 0},
    {"objects", report_growth, 0, 0, 0},
    {"first", NULL, 0, 0, 0},
};

// Launches each once, so that no measure includes compiling.
static void use_other_kernels(void)
{
    cl_int one = 1;
    MAKE(empty, clCreateKernel, program, "empty");
    MAKE(count, clCreateKernel, program, "count");
    OK(clSetKernelArg(empty, 0, sizeof sums, &sums));
    OK(clSetKernelArg(count, 0, sizeof sums, &sums));
    OK(clSetKernelArg(count, 1, sizeof one, &one));
    finish();
    one_loop();
}

static void take_memory(void)
{
    REQUIRE(host = aligned_alloc(SMALL, LARGE));
    memset(host, 1, LARGE);
    MAKE(large, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, LARGE, host);
    MAKE(other, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, LARGE, host);
}

int main(int length, char **words)
{
    for (size_t m = 0; length == 2 && m < sizeof measures / sizeof *measures; m++) {
        if (strcmp(words[1], measures[m].name)) continue;
        get_first_result(measures[m].properties);
        printf("elapsed %f\nresident %f\n", now(), resident());
        if (!measures[m].step) return 0;

        use_other_kernels();
        if (measures[m].needs_memory) take_memory();
        if (measures[m].steps) report_times(measures[m].step, measures[m].steps);
        else measures[m].step();
        return 0;
    }
    fputs("usage: host MEASURE\n", stderr);
    return 2;
}
