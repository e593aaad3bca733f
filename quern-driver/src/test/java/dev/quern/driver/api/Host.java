package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Pointers;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.testing.Lavapipe;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A program that calls the API as the C library would, with a context and a queue on some devices.
 * Numbers are passed as they are, and strings and arrays by the address of a copy.
 */
final class Host implements AutoCloseable {
    /** Stands for {@code errcode_ret} among a call's arguments. */
    static final Object STATUS = new Object();

    private static final Map<String, ClDevice> DEVICES = new ConcurrentHashMap<>();

    static {
        // The C library's part: a platform whose table answers with its extensions.
        MemorySegment table = Arena.global().allocate(JAVA_LONG, EntryPoint.values().length);
        long getInfo =
                function(
                        words -> Pointers.putBytes(words[3], Answer.text("cl_khr_icd")),
                        Arena.global());
        table.setAtIndex(JAVA_LONG, clGetPlatformInfo.ordinal(), getInfo);
        Platform.start(Arena.global().allocateFrom(JAVA_LONG, table.address(), 0).address());
    }

    final long device;
    final long context;
    final long queue;

    /** What the context's callback has been told. */
    final List<String> messages = new CopyOnWriteArrayList<>();

    private final Arena arena = Arena.global();

    Host(String... devices) {
        long[] handles = Stream.of(devices).mapToLong(Host::device).toArray();
        device = handles[0];
        long listener = callback(words -> messages.add(Pointers.getString(words[0])));
        context = make(clCreateContext, 0, handles.length, handles, listener, 0);
        queue = make(clCreateCommandQueue, context, device, 0);
    }

    static long device(String request) {
        String opened =
                request.startsWith("vulkan")
                        ? request.replaceFirst(
                                "vulkan:?", Lavapipe.device() + (request.contains(":") ? "," : ""))
                        : request;
        return DEVICES.computeIfAbsent(
                        request, _ -> new ClDevice(OpenDevice.open(opened, () -> {}), opened))
                .handle();
    }

    /** A C function that passes on its first four arguments. */
    long callback(Consumer<long[]> action) {
        return function(action, arena);
    }

    private static long function(Consumer<long[]> action, Arena arena) {
        try {
            MethodHandle accept =
                    MethodHandles.lookup()
                            .findVirtual(
                                    Consumer.class,
                                    "accept",
                                    MethodType.methodType(void.class, Object.class))
                            .bindTo(action)
                            .asType(MethodType.methodType(void.class, long[].class))
                            .asCollector(long[].class, 4);
            var shape = FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            return Linker.nativeLinker().upcallStub(accept, shape, arena).address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    MemorySegment memory(long bytes) {
        return arena.allocate(bytes, Long.BYTES);
    }

    MemorySegment ints(int... values) {
        return arena.allocateFrom(JAVA_INT, values);
    }

    long address(Object argument) {
        return switch (argument) {
            case Number number -> number.longValue();
            case Boolean flag -> flag ? 1 : 0;
            case String text -> arena.allocateFrom(text).address();
            case long[] words -> arena.allocateFrom(JAVA_LONG, words).address();
            case int[] values -> ints(values).address();
            case float[] values -> arena.allocateFrom(JAVA_FLOAT, values).address();
            case byte[] bytes -> arena.allocateFrom(JAVA_BYTE, bytes).address();
            case MemorySegment segment -> segment.address();
            default -> throw new IllegalArgumentException(argument.toString());
        };
    }

    /** An array of handles or sizes, or of the addresses of other arguments. */
    long[] list(Object... elements) {
        return Stream.of(elements).mapToLong(this::address).toArray();
    }

    private long call(EntryPoint function, MemorySegment status, Object... arguments) {
        MemorySegment words = memory(16 * Long.BYTES);
        for (int i = 0; i < arguments.length; i++)
            words.setAtIndex(
                    JAVA_LONG,
                    i,
                    arguments[i] == STATUS ? status.address() : address(arguments[i]));
        return function.call(words.address());
    }

    /**
     * A call's status: its result, or what it leaves in {@link #STATUS}. Missing arguments are 0.
     */
    int status(EntryPoint function, Object... arguments) {
        MemorySegment status = ints(1);
        long result = call(function, status, arguments);
        return List.of(arguments).contains(STATUS) ? status.get(JAVA_INT, 0) : (int) result;
    }

    void ok(EntryPoint function, Object... arguments) {
        gives(CL_SUCCESS, function, arguments);
    }

    void gives(int expected, EntryPoint function, Object... arguments) {
        assertEquals(expected, status(function, arguments), () -> function + " " + messages);
    }

    /** Calls a function whose last argument, which is left out here, is {@code errcode_ret}. */
    long make(EntryPoint function, Object... arguments) {
        return makeWith(CL_SUCCESS, function, arguments);
    }

    long makeWith(int expected, EntryPoint function, Object... arguments) {
        Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = STATUS;
        MemorySegment status = ints(1);
        long result = call(function, status, all);
        assertEquals(expected, status.get(JAVA_INT, 0), () -> function + " " + messages);
        return result;
    }

    /** Calls an enqueueing function, whose last argument is left out here, for its event. */
    long event(EntryPoint function, Object... arguments) {
        MemorySegment event = memory(Long.BYTES);
        ok(function, Stream.concat(Stream.of(arguments), Stream.of(event)).toArray());
        return event.get(JAVA_LONG, 0);
    }

    /** A query's whole answer. Its last three arguments are left out here. */
    MemorySegment answer(EntryPoint function, Object... arguments) {
        MemorySegment size = memory(Long.BYTES);
        ok(function, Stream.concat(Stream.of(arguments), Stream.of(0, 0, size)).toArray());
        MemorySegment value = memory(size.get(JAVA_LONG, 0));
        ok(
                function,
                Stream.concat(Stream.of(arguments), Stream.of(value.byteSize(), value, 0))
                        .toArray());
        return value;
    }

    long number(EntryPoint function, Object... arguments) {
        MemorySegment answer = answer(function, arguments);
        assertTrue(answer.byteSize() == Integer.BYTES || answer.byteSize() == Long.BYTES);
        return answer.byteSize() == Integer.BYTES
                ? answer.get(JAVA_INT, 0)
                : answer.get(JAVA_LONG, 0);
    }

    String text(EntryPoint function, Object... arguments) {
        return answer(function, arguments).getString(0);
    }

    long statusOf(long event) {
        return number(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    }

    long buffer(int... values) {
        return make(
                clCreateBuffer,
                context,
                CL_MEM_COPY_HOST_PTR,
                (long) values.length * Integer.BYTES,
                values);
    }

    long allocateShared(long flags, long size, int alignment) {
        long address = call(clSVMAlloc, ints(0), context, flags, size, alignment);
        assertTrue(address != 0, messages::toString);
        return address;
    }

    long[] split(long whole, long... properties) {
        MemorySegment count = ints(0);
        ok(clCreateSubDevices, whole, properties, 0, 0, count);
        MemorySegment parts = memory((long) count.get(JAVA_INT, 0) * Long.BYTES);
        ok(clCreateSubDevices, whole, properties, count.get(JAVA_INT, 0), parts);
        return parts.toArray(JAVA_LONG);
    }

    int[] read(long buffer) {
        MemorySegment all = memory(number(clGetMemObjectInfo, buffer, CL_MEM_SIZE));
        ok(clEnqueueReadBuffer, queue, buffer, true, 0, all.byteSize(), all);
        return all.toArray(JAVA_INT);
    }

    long source(String text) {
        return make(clCreateProgramWithSource, context, 1, list(text), 0);
    }

    String log(long program) {
        return text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    }

    long build(String text, String options) {
        long program = source(text);
        ok(clBuildProgram, program, 0, 0, options);
        return program;
    }

    /** The kernel {@code k} of a source, with memory objects or samplers as its first arguments. */
    long kernel(String text, long... handles) {
        return kernel(build(text, ""), "k", handles);
    }

    long kernel(long program, String name, long... handles) {
        long kernel = make(clCreateKernel, program, name);
        for (int i = 0; i < handles.length; i++)
            ok(clSetKernelArg, kernel, i, Long.BYTES, list(handles[i]));
        return kernel;
    }

    void launch(long kernel, long... global) {
        ok(clEnqueueNDRangeKernel, queue, kernel, global.length, 0, global);
    }

    @Override
    public void close() {
        ok(clReleaseCommandQueue, queue);
        ok(clReleaseContext, context);
    }
}
