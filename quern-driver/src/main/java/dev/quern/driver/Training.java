package dev.quern.driver;

import static dev.quern.driver.api.EntryPoint.clBuildProgram;
import static dev.quern.driver.api.EntryPoint.clCreateBuffer;
import static dev.quern.driver.api.EntryPoint.clCreateCommandQueueWithProperties;
import static dev.quern.driver.api.EntryPoint.clCreateContext;
import static dev.quern.driver.api.EntryPoint.clCreateImage2D;
import static dev.quern.driver.api.EntryPoint.clCreateKernel;
import static dev.quern.driver.api.EntryPoint.clCreateProgramWithBinary;
import static dev.quern.driver.api.EntryPoint.clCreateProgramWithSource;
import static dev.quern.driver.api.EntryPoint.clEnqueueCopyBuffer;
import static dev.quern.driver.api.EntryPoint.clEnqueueFillBuffer;
import static dev.quern.driver.api.EntryPoint.clEnqueueMapBuffer;
import static dev.quern.driver.api.EntryPoint.clEnqueueNDRangeKernel;
import static dev.quern.driver.api.EntryPoint.clEnqueueReadBuffer;
import static dev.quern.driver.api.EntryPoint.clEnqueueReadImage;
import static dev.quern.driver.api.EntryPoint.clEnqueueUnmapMemObject;
import static dev.quern.driver.api.EntryPoint.clEnqueueWriteBuffer;
import static dev.quern.driver.api.EntryPoint.clFinish;
import static dev.quern.driver.api.EntryPoint.clFlush;
import static dev.quern.driver.api.EntryPoint.clGetContextInfo;
import static dev.quern.driver.api.EntryPoint.clGetDeviceIDs;
import static dev.quern.driver.api.EntryPoint.clGetDeviceInfo;
import static dev.quern.driver.api.EntryPoint.clGetEventProfilingInfo;
import static dev.quern.driver.api.EntryPoint.clGetKernelWorkGroupInfo;
import static dev.quern.driver.api.EntryPoint.clGetProgramBuildInfo;
import static dev.quern.driver.api.EntryPoint.clGetProgramInfo;
import static dev.quern.driver.api.EntryPoint.clReleaseCommandQueue;
import static dev.quern.driver.api.EntryPoint.clReleaseContext;
import static dev.quern.driver.api.EntryPoint.clReleaseEvent;
import static dev.quern.driver.api.EntryPoint.clReleaseKernel;
import static dev.quern.driver.api.EntryPoint.clReleaseMemObject;
import static dev.quern.driver.api.EntryPoint.clReleaseProgram;
import static dev.quern.driver.api.EntryPoint.clSetKernelArg;
import static dev.quern.driver.api.EntryPoint.clWaitForEvents;

import static org.lwjgl.opencl.CL30.CL_CONTEXT_DEVICES;
import static org.lwjgl.opencl.CL30.CL_DEVICE_EXTENSIONS;
import static org.lwjgl.opencl.CL30.CL_DEVICE_NAME;
import static org.lwjgl.opencl.CL30.CL_DEVICE_TYPE;
import static org.lwjgl.opencl.CL30.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL30.CL_FLOAT;
import static org.lwjgl.opencl.CL30.CL_KERNEL_WORK_GROUP_SIZE;
import static org.lwjgl.opencl.CL30.CL_MAP_READ;
import static org.lwjgl.opencl.CL30.CL_MEM_COPY_HOST_PTR;
import static org.lwjgl.opencl.CL30.CL_MEM_USE_HOST_PTR;
import static org.lwjgl.opencl.CL30.CL_PROFILING_COMMAND_END;
import static org.lwjgl.opencl.CL30.CL_PROGRAM_BINARIES;
import static org.lwjgl.opencl.CL30.CL_PROGRAM_BINARY_SIZES;
import static org.lwjgl.opencl.CL30.CL_PROGRAM_BUILD_LOG;
import static org.lwjgl.opencl.CL30.CL_QUEUE_PROFILING_ENABLE;
import static org.lwjgl.opencl.CL30.CL_QUEUE_PROPERTIES;
import static org.lwjgl.opencl.CL30.CL_RGBA;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.driver.abi.HostFunction;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.api.EntryPoint;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the calls of a typical program, which the launchers record as the driver's ahead-of-time
 * cache. What is left out here still works, but has to be loaded and linked at each start.
 */
public final class Training {
    private static final int ITEMS = 64;
    private static final int SIDE = 8;
    private static final int BYTES = 4096;
    private static final int LARGE_SIDE = 128;
    private static final int LARGE_BYTES = 4 << 20;

    /** Enough for the cache to hold profiles of the launch path. */
    private static final int ROUNDS = 100_000;

    private final Arena arena = Arena.global();
    private final MemorySegment arguments = arena.allocate(JAVA_LONG, 14);
    private final MemorySegment status = arena.allocate(JAVA_INT);
    private final long host = arena.allocate(BYTES, BYTES).address();
    private final long answer = arena.allocate(BYTES, Long.BYTES).address();
    private final long device;
    private final long context;

    private Training(long platform) {
        call(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, answer, 0);
        device = answer();
        for (int query : new int[] {CL_DEVICE_TYPE, CL_DEVICE_NAME, CL_DEVICE_EXTENSIONS})
            call(clGetDeviceInfo, device, query, BYTES, answer, 0);
        context = create(clCreateContext, 0, 1, words(device), 0, 0);
        call(clGetContextInfo, context, CL_CONTEXT_DEVICES, BYTES, answer, 0);
    }

    /** Takes the path of the C library. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        SymbolLookup library = SymbolLookup.libraryLookup(Path.of(args[0]), Arena.global());
        long list = Arena.global().allocate(JAVA_LONG).address();
        HostFunction.call(library.findOrThrow("clIcdGetPlatformIDsKHR").address(), 1, list, 0);
        long platform = Pointers.getWord(list, 0);
        Driver.start(
                platform,
                Stream.of(EntryPoint.values()).map(Enum::name).collect(Collectors.joining(" ")));
        Upcall.address();
        new Training(platform).run();
    }

    /** A program with a little of everything. It needs a number defined as {@code SEED}. */
    public static String kernels() throws IOException {
        try (InputStream in = Training.class.getResourceAsStream("training.cl")) {
            return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
        }
    }

    private void run() throws IOException {
        long program = create(clCreateProgramWithSource, context, 1, words(text(kernels())), 0);
        // A new constant keeps the cpu device from finding machine code in its cache.
        long options = text("-DSEED=" + (System.nanoTime() & Integer.MAX_VALUE));
        call(clBuildProgram, program, 0, 0, options, 0, 0);
        call(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, BYTES, answer, 0);
        long copy = reload(program);

        long queue = create(clCreateCommandQueueWithProperties, context, device, 0);
        long profiling = words(CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0);
        long timed = create(clCreateCommandQueueWithProperties, context, device, profiling);
        long x = create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, BYTES, host);
        long y = create(clCreateBuffer, context, 0, BYTES, 0);
        long scale = kernel(program, "scale");
        long repeat = kernel(copy, "repeat");
        for (long kernel : new long[] {scale, repeat}) setObjects(kernel, 1, x, y);
        long range = words(ITEMS);
        for (int round = 0; round < ROUNDS; round++) {
            launch(queue, round % 4 == 0 ? repeat : scale, range, round);
            if (round % 16 == 0) transfer(queue, x, y);
        }
        reduce(timed, kernel(program, "reduce"), x, y);
        filter(queue, kernel(program, "filter"));
        product(queue, kernel(program, "product"));

        for (long each : new long[] {scale, repeat}) call(clReleaseKernel, each);
        for (long each : new long[] {x, y}) call(clReleaseMemObject, each);
        for (long each : new long[] {program, copy}) call(clReleaseProgram, each);
        for (long each : new long[] {queue, timed}) call(clReleaseCommandQueue, each);
        call(clReleaseContext, context);
    }

    private long reload(long program) {
        call(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, Long.BYTES, answer, 0);
        long size = answer();
        long binary = words(arena.allocate(size).address());
        call(clGetProgramInfo, program, CL_PROGRAM_BINARIES, Long.BYTES, binary, 0);
        long copy = create(clCreateProgramWithBinary, context, 1, words(device), answer, binary, 0);
        call(clBuildProgram, copy, 0, 0, 0, 0, 0);
        return copy;
    }

    /** Launches a few times, with or without a new argument, and waits in one of three ways. */
    private void launch(long queue, long kernel, long range, int round) {
        Pointers.putInt(answer, round);
        if (round % 2 == 0 || round == 1) call(clSetKernelArg, kernel, 0, Integer.BYTES, answer);
        for (int i = 0; i < round % 7; i++)
            call(clEnqueueNDRangeKernel, queue, kernel, 1, 0, range, 0, 0, 0, 0);
        if (round % 3 == 0) call(clFinish, queue);
        if (round % 3 != 1) return;
        call(clEnqueueNDRangeKernel, queue, kernel, 1, 0, range, 0, 0, 0, answer);
        call(clWaitForEvents, 1, answer);
        call(clReleaseEvent, answer());
    }

    private void reduce(long queue, long kernel, long x, long y) {
        long counts = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, BYTES, host);
        setObjects(kernel, 0, x, y, counts);
        call(clSetKernelArg, kernel, 3, 32, host);
        call(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE, BYTES, answer, 0);
        call(clEnqueueNDRangeKernel, queue, kernel, 1, 0, words(BYTES), words(ITEMS), 0, 0, answer);
        call(clFlush, queue);
        call(clWaitForEvents, 1, answer);
        call(clGetEventProfilingInfo, answer(), CL_PROFILING_COMMAND_END, Long.BYTES, answer, 0);
    }

    private void filter(long queue, long kernel) {
        long format = arena.allocateFrom(JAVA_INT, CL_RGBA, CL_FLOAT).address();
        long in =
                create(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, format, SIDE, SIDE, 0, host);
        long out = create(clCreateImage2D, context, 0, format, SIDE, SIDE, 0, 0);
        setObjects(kernel, 0, in, out);
        call(clSetKernelArg, kernel, 2, Integer.BYTES, host);
        long region = words(SIDE, SIDE, 1);
        call(clEnqueueNDRangeKernel, queue, kernel, 2, 0, region, 0, 0, 0, 0);
        call(clEnqueueReadImage, queue, out, 1, words(0, 0, 0), region, 0, 0, answer, 0, 0, 0);
    }

    /** Has buffers and launches that are large enough for several threads. */
    private void product(long queue, long kernel) {
        long large = arena.allocate(LARGE_BYTES).address();
        long a = create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, LARGE_BYTES, large);
        long c = create(clCreateBuffer, context, 0, LARGE_BYTES, 0);
        Pointers.putInt(answer, LARGE_SIDE);
        call(clSetKernelArg, kernel, 0, Integer.BYTES, answer);
        setObjects(kernel, 1, a, c);
        for (int i = 0; i < 2; i++) {
            call(
                    clEnqueueNDRangeKernel,
                    queue,
                    kernel,
                    2,
                    0,
                    words(LARGE_SIDE, LARGE_SIDE),
                    0,
                    0,
                    0,
                    0);
            call(clFinish, queue);
        }
        call(clEnqueueReadBuffer, queue, c, 1, 0, LARGE_BYTES, large, 0, 0, 0);
        for (long each : new long[] {a, c}) call(clReleaseMemObject, each);
    }

    private void transfer(long queue, long x, long y) {
        call(clEnqueueWriteBuffer, queue, x, 0, 0, BYTES, host, 0, 0, 0);
        call(clEnqueueFillBuffer, queue, y, host, Float.BYTES, 0, BYTES, 0, 0, 0);
        call(clEnqueueCopyBuffer, queue, x, y, 0, 0, BYTES, 0, 0, 0);
        long mapped = create(clEnqueueMapBuffer, queue, y, 1, CL_MAP_READ, 0, BYTES, 0, 0, 0);
        call(clEnqueueUnmapMemObject, queue, y, mapped, 0, 0, 0);
        call(clEnqueueReadBuffer, queue, y, 1, 0, BYTES, answer, 0, 0, 0);
        call(
                clReleaseMemObject,
                create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, BYTES, host));
    }

    private long kernel(long program, String name) {
        return create(clCreateKernel, program, text(name));
    }

    private void setObjects(long kernel, int first, long... objects) {
        for (int i = 0; i < objects.length; i++)
            call(clSetKernelArg, kernel, first + i, Long.BYTES, words(objects[i]));
    }

    private void call(EntryPoint function, long... given) {
        require(function, (int) invoke(function, given));
    }

    /** Calls a function whose last parameter, {@code errcode_ret}, is not among those given. */
    private long create(EntryPoint function, long... given) {
        arguments.setAtIndex(JAVA_LONG, given.length, status.address());
        long made = invoke(function, given);
        require(function, status.get(JAVA_INT, 0));
        return made;
    }

    private long invoke(EntryPoint function, long[] given) {
        MemorySegment.copy(given, 0, arguments, JAVA_LONG, 0, given.length);
        return Driver.call(function.ordinal(), arguments.address());
    }

    private static void require(EntryPoint function, int code) {
        if (code != 0) throw new IllegalStateException(function + " failed with " + code);
    }

    private long answer() {
        return Pointers.getWord(answer, 0);
    }

    private long words(long... values) {
        return arena.allocateFrom(JAVA_LONG, values).address();
    }

    private long text(String text) {
        return arena.allocateFrom(text).address();
    }
}
