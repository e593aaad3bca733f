// The least that an OpenCL host does to get saxpy's result: first_result FILE.cl
// It declares what it calls, so that it needs no OpenCL headers.
#include <stdint.h>
#include <stdio.h>

typedef void *Handle;
enum { DEVICE_CPU = 2, READ_WRITE_COPY = 1 | 32 };

int clGetPlatformIDs(unsigned, Handle *, unsigned *);
int clGetDeviceIDs(Handle, uint64_t, unsigned, Handle *, unsigned *);
Handle clCreateContext(void *, unsigned, Handle *, void *, void *, int *);
Handle clCreateCommandQueue(Handle, Handle, uint64_t, int *);
Handle clCreateProgramWithSource(Handle, unsigned, const char **, size_t *, int *);
int clBuildProgram(Handle, unsigned, Handle *, const char *, void *, void *);
Handle clCreateKernel(Handle, const char *, int *);
Handle clCreateBuffer(Handle, uint64_t, size_t, void *, int *);
int clSetKernelArg(Handle, unsigned, size_t, void *);
int clEnqueueNDRangeKernel(Handle, Handle, unsigned, size_t *, size_t *, size_t *, unsigned, void *, void *);
int clEnqueueReadBuffer(Handle, Handle, unsigned, size_t, size_t, void *, unsigned, void *, void *);

int main(int count, char **words)
{
    static char text[4096];
    const char *source = text;
    FILE *file = count == 2 ? fopen(words[1], "r") : NULL;
    if (!file || !fread(text, 1, sizeof text - 1, file)) return 2;

    Handle platform, device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, DEVICE_CPU, 1, &device, NULL)) return 1;
    Handle context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    Handle queue = clCreateCommandQueue(context, device, 0, NULL);
    Handle program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL)) return 1;
    Handle kernel = clCreateKernel(program, "saxpy", NULL);

    float a = 2, x[] = {1, 2, 3, 4}, y[] = {10, 20, 30, 40};
    size_t length = 4;
    Handle xs = clCreateBuffer(context, READ_WRITE_COPY, sizeof x, x, NULL);
    Handle ys = clCreateBuffer(context, READ_WRITE_COPY, sizeof y, y, NULL);
    if (clSetKernelArg(kernel, 0, sizeof a, &a) || clSetKernelArg(kernel, 1, sizeof xs, &xs)
        || clSetKernelArg(kernel, 2, sizeof ys, &ys)
        || clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &length, NULL, 0, NULL, NULL)
        || clEnqueueReadBuffer(queue, ys, 1, 0, sizeof y, y, 0, NULL, NULL))
        return 1;
    printf("y = [%.1f, %.1f, %.1f, %.1f]\n", y[0], y[1], y[2], y[3]);
}
