import static org.jocl.CL.*;

import org.jocl.*;

public class JoclHost {
    public static void main(String[] args) {
        cl_platform_id[] platform = new cl_platform_id[1];
        cl_device_id[] device = new cl_device_id[1];
        clGetPlatformIDs(1, platform, null);
        if (clGetDeviceIDs(platform[0], CL_DEVICE_TYPE_ALL, 1, device, null)
                == CL_DEVICE_NOT_FOUND) {
            System.out.println("no devices");
            return;
        }
        setExceptionsEnabled(true);
        cl_context context = clCreateContext(null, 1, device, null, null, null);
        cl_command_queue queue = clCreateCommandQueueWithProperties(context, device[0], null, null);
        String[] source = {"kernel void k(global int *a) { a[get_global_id(0)] *= 2; }"};
        cl_program program = clCreateProgramWithSource(context, 1, source, null, null);
        clBuildProgram(program, 0, null, null, null, null);
        cl_kernel kernel = clCreateKernel(program, "k", null);
        int[] values = {1, 2, 3};
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 12, Pointer.to(values), null);
        clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(buffer));
        clEnqueueNDRangeKernel(queue, kernel, 1, null, new long[] {3}, null, 0, null, null);
        clEnqueueReadBuffer(queue, buffer, true, 0, 12, Pointer.to(values), 0, null, null);
        System.out.println(java.util.Arrays.toString(values));
    }
}
