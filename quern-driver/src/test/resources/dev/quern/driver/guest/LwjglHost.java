import static org.lwjgl.opencl.CL20.*;

import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.system.MemoryStack;

import java.nio.IntBuffer;
import java.util.concurrent.CountDownLatch;

public class LwjglHost {
    public static void main(String[] args) throws InterruptedException {
        MemoryStack stack = MemoryStack.stackPush();
        PointerBuffer handle = stack.mallocPointer(1);
        IntBuffer status = stack.mallocInt(1);
        clGetPlatformIDs(handle, (IntBuffer) null);
        clGetDeviceIDs(handle.get(0), CL_DEVICE_TYPE_ALL, handle, (IntBuffer) null);
        long device = handle.get(0);
        long context = clCreateContext(null, device, null, 0, status);
        long queue = clCreateCommandQueue(context, device, 0, status);
        String source = "kernel void k(global int *a) { a[get_global_id(0)] *= 2; }";
        long program = clCreateProgramWithSource(context, source, status);
        clBuildProgram(program, device, "", null, 0);
        long kernel = clCreateKernel(program, "k", status);
        int[] values = {1, 2, 3};
        long buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, stack.ints(values), status);
        clSetKernelArg1p(kernel, 0, buffer);
        clEnqueueNDRangeKernel(queue, kernel, 1, null, stack.pointers(3), null, null, handle);
        CountDownLatch done = new CountDownLatch(1);
        CLEventCallback callback = CLEventCallback.create((event, stage, data) -> done.countDown());
        clSetEventCallback(handle.get(0), CL_COMPLETE, callback, 0);
        clFlush(queue);
        done.await();
        clEnqueueReadBuffer(queue, buffer, true, 0, values, null, null);
        System.out.println(java.util.Arrays.toString(values));
    }
}
