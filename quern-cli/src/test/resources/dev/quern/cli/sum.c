// Counts 64 work-items on the only platform's first device. With an argument, they race.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(int count, char **words) {
    const char *source = count > 1 && words[1] ? "kernel void k(global int *a) { ++*a; }"
                                               : "kernel void k(global int *a) { atomic_inc(a); }";
    cl_platform_id platform;
    cl_device_id device;
    cl_device_type type;
    cl_uint platforms;
    cl_int sum = 0;
    size_t items = 64;
    if (clGetPlatformIDs(1, &platform, &platforms) || platforms != 1) return 10;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 11;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sum, &sum, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL);
    printf("%s %d\n", type & CL_DEVICE_TYPE_GPU ? "gpu" : "cpu", sum);
}
