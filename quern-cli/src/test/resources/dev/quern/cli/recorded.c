// Programs for 'quern exec' to profile, trace and capture.
#include "host.h"

#include <stdarg.h>

static cl_program program;

static void build(const char *source, const char *options) {
    program = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
}

#define ARG(value) sizeof(value), &(value)

// A kernel with its arguments: a size and an address for each.
static cl_kernel with(const char *name, ...) {
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    cl_uint count;
    OK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    va_list rest;
    va_start(rest, name);
    for (cl_uint i = 0; i < count; i++) {
        size_t size = va_arg(rest, size_t);
        OK(clSetKernelArg(kernel, i, size, va_arg(rest, void *)));
    }
    va_end(rest);
    return kernel;
}

static void launch(cl_kernel kernel, size_t items) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

// Bytes that count up, and are small numbers as floats.
static unsigned char pattern[4096];

static cl_mem buffer(size_t size) {
    for (size_t i = 0; i < sizeof pattern; i++) pattern[i] = i % 61;
    return MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, size, pattern);
}

static cl_mem part(cl_mem whole, size_t start, size_t size) {
    cl_buffer_region region = {start, size};
    return MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

// Records a launch of 4 items twice in a command buffer, and enqueues that twice.
static void play(cl_kernel kernel) {
#define FIND(result, name) \
    ((result(*)())clGetExtensionFunctionAddressForPlatform(platform, "cl" name "KHR"))
    size_t items = 4;
    void *commands = FIND(void *, "CreateCommandBuffer")(1, &queue, NULL, NULL);
    for (int i = 0; i < 2; i++)
        OK(FIND(cl_int, "CommandNDRangeKernel")(
            commands, NULL, NULL, kernel, 1, NULL, &items, NULL, 0, NULL, NULL, NULL));
    OK(FIND(cl_int, "FinalizeCommandBuffer")(commands));
    for (int i = 0; i < 2; i++) {
        OK(FIND(cl_int, "EnqueueCommandBuffer")(0, NULL, commands, 0, NULL, NULL));
        OK(clFinish(queue));
    }
}

// Launches 'tick' 1,004 times, reads 4 bytes, and crashes with nothing released.
static void crash(void) {
    open_device();
    build("kernel void tick(global int *a) { a[get_global_id(0)]++; }", NULL);
    cl_mem a = buffer(16);
    cl_kernel tick = with("tick", ARG(a));
    play(tick);
    for (int i = 0; i < 1000; i++) launch(tick, 4);
    result(a);
    raise(SIGKILL);
}

static void values(void) {
    build("#include \"near.h\"\n#include <deep/far.h>\n"
          "typedef struct { char c; float f; union { char small; int big; } u; } S;\n"
          "kernel void values(global uint *out, float nan, float3 v, S s, global int *none,\n"
          "                   local int *room, global float3 *triples, global int *odd) {\n"
          "  room[get_local_id(0)] = get_global_id(0); barrier(CLK_LOCAL_MEM_FENCE);\n"
          "  out[get_global_id(0)] = as_uint(nan) + as_uint(v.z) + s.u.big + (none == 0) + NEAR\n"
          "      + FAR + sizeof(TEXT) + room[1] + ((global uint *)triples)[3] + odd[1] + odd[9];\n"
          "}",
          "-I headers -D TEXT=\"\\\"it's $HOME `x`\\\"\"");
    cl_mem out = buffer(64), none = NULL, triples = buffer(32), odd = buffer(10);
    cl_uint nan = 0x7fc01234;
    cl_float4 v = {{0.1f, -0.0f, 1e-40f, 0}};
    cl_kernel kernel = with("values", ARG(out), ARG(nan), ARG(v), (size_t)12, pattern + 1,
                            ARG(none), (size_t)10, NULL, ARG(triples), ARG(odd));
    size_t offset = 3, global = 8, local = 2;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, &local, 0, NULL, NULL));
}

static void sharing(void) {
    build("kernel void shared(global int *a, global int *b, global int *c, global int *d) {\n"
          "  a[32] = 7; b[0] += 1; c[1] = 9; d[1] += b[0]; b[40] = a[32] + c[1];\n"
          "}\n"
          "kernel void tick(global int *a) { a[get_global_id(0)]++; }",
          NULL);
    cl_mem whole = buffer(512), a = part(whole, 128, 256), b = part(whole, 256, 256);
    cl_mem twice = buffer(16), counts = buffer(16);
    launch(with("shared", ARG(a), ARG(b), ARG(twice), ARG(twice)), 1);
    play(with("tick", ARG(counts)));
}

static void images(void) {
    build("kernel void images(read_only image2d_t gaps, read_only image2d_t mips, sampler_t s,\n"
          "                   read_only image1d_array_t layers, write_only image3d_t out) {\n"
          "  float x = get_global_id(0) / 3.f;\n"
          "  write_imagef(out, (int4)(get_global_id(0), 1, 1, 0), read_imagef(gaps, s, (float2)(x, .9f))\n"
          "      + read_imagef(mips, s, (float2)(x, x), 1.5f) + read_imagef(layers, s, (float2)(x, 1)));\n"
          "}",
          "-cl-std=CL3.0");
    cl_image_format bytes = {CL_BGRA, CL_UNORM_INT8}, halves = {CL_RG, CL_HALF_FLOAT};
    cl_image_format floats = {CL_RGBA, CL_FLOAT};
    cl_image_desc flat = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .image_row_pitch = 128, .buffer = buffer(512)};
    cl_image_desc levels = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_mip_levels = 3};
    cl_image_desc array = {CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, .image_array_size = 2};
    cl_image_desc volume = {CL_MEM_OBJECT_IMAGE3D, 4, 2, .image_depth = 2};
    cl_mem gaps = MAKE(clCreateImage, context, 0, &bytes, &flat, NULL);
    cl_mem mips = MAKE(clCreateImage, context, 0, &bytes, &levels, NULL);
    cl_mem layers = MAKE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &halves, &array, pattern);
    cl_mem out = MAKE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &floats, &volume, pattern);
    for (size_t level = 0; level < 3; level++) {
        size_t origin[4] = {0, 0, level}, region[] = {4 >> level, 4 >> level, 1};
        OK(clEnqueueWriteImage(queue, mips, CL_TRUE, origin, region, 0, 0, pattern + 20 * level, 0, NULL, NULL));
    }
    const cl_sampler_properties mip_filter = 0x1155;
    cl_sampler_properties how[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, mip_filter, CL_FILTER_LINEAR,
                                   CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, 0};
    cl_sampler sampler = MAKE(clCreateSamplerWithProperties, context, how);
    launch(with("images", ARG(gaps), ARG(mips), ARG(sampler), ARG(layers), ARG(out)), 4);
}

static void binary(void) {
    build("kernel void binary(global float *a) { a[get_global_id(0)] = sin(a[4] * 1e33f) / 3; }",
          "-cl-fast-relaxed-math");
    static unsigned char room[1 << 16], *bytes = room;
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    program = MAKE(clCreateProgramWithBinary, context, 1, &device, &size, (void *)&bytes, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_mem a = buffer(20);
    launch(with("binary", ARG(a)), 4);
}

static void linked(void) {
    const char *source = "kernel void linked(global float *a) { a[get_global_id(0)] = sin(a[4] * 1e33f) / 3; }";
    cl_program object = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
    OK(clCompileProgram(object, 0, NULL, "-cl-fast-relaxed-math", 0, NULL, NULL, NULL, NULL));
    program = MAKE(clLinkProgram, context, 0, NULL, NULL, 1, &object, NULL, NULL);
    cl_mem a = buffer(20);
    launch(with("linked", ARG(a)), 4);
}

static void variables(void) {
    build("global int total = 5; kernel void variables(global int *a) { *a = total *= 3; }", "-cl-std=CL2.0");
    cl_mem a = buffer(4);
    for (int i = 0; i < 2; i++) launch(with("variables", ARG(a)), 1);
}

static void unrepeatable(void) {
    build("kernel void piped(write_only pipe int p) { int one = 1; write_pipe(p, &one); }\n"
          "typedef struct { global int *to; } Link;\n"
          "kernel void chased(global Link *link) { *link->to = 1; }",
          "-cl-std=CL2.0");
    cl_mem pipe = MAKE(clCreatePipe, context, 0, 4, 4, NULL);
    launch(with("piped", ARG(pipe)), 1);
    void **link = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 16, 0);
    link[0] = link + 1;
    cl_kernel chased = MAKE(clCreateKernel, program, "chased");
    OK(clSetKernelArgSVMPointer(chased, 0, link));
    launch(chased, 1);
}

static void every_kind(void) {
    open_device();
    values(), sharing(), images(), binary(), linked(), variables(), unrepeatable();
    OK(clFinish(queue));
}

int main(int count, char **words) {
    REQUIRE(count == 2);
    CASE(crash);
    CASE(every_kind);
    return 2;
}
