package dev.quern.bench.peer;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quern.cli.host.HostException;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Calls into an OpenCL loader by function name. An argument is an {@code Integer} for a 32-bit
 * value, a {@code Long} for a size or bit field, or a {@code MemorySegment} for a pointer.
 */
final class OpenCl {
    private final SymbolLookup library;
    // Bound ahead, because benchmarks time these two.
    private final MethodHandle enqueueKernel;
    private final MethodHandle finish;

    private OpenCl(SymbolLookup library) {
        this.library = library;
        Object[] launch = {NULL, NULL, 0, NULL, NULL, NULL, 0, NULL, NULL};
        enqueueKernel = bind(library, "clEnqueueNDRangeKernel", JAVA_INT, launch);
        finish = bind(library, "clFinish", JAVA_INT, NULL);
    }

    /** Opens a loader or a driver, after setting the variables that configure it. */
    static OpenCl load(Path loader, Map<String, String> environment) {
        try (Arena arena = Arena.ofConfined()) {
            environment.forEach((name, value) ->
                    invoke(
                            Linker.nativeLinker().defaultLookup(),
                            "setenv",
                            JAVA_INT,
                            arena.allocateFrom(name),
                            arena.allocateFrom(value),
                            1));
        }
        return new OpenCl(SymbolLookup.libraryLookup(loader, Arena.global()));
    }

    /** Calls a function that returns a status, and returns it. */
    int status(String function, Object... arguments) {
        return (Integer) invoke(library, function, JAVA_INT, arguments);
    }

    /** Calls a function that returns a status, which must be success. */
    void call(String function, Object... arguments) {
        check(function, status(function, arguments));
    }

    /** Calls a function that returns an object and stores its status through one more argument. */
    MemorySegment create(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            Object object = invoke(library, function, ADDRESS, append(arguments, status));
            check(function, status.get(JAVA_INT, 0));
            return (MemorySegment) object;
        }
    }

    /** Calls a {@code clGet...Info} function, whose last three arguments are left out. */
    MemorySegment info(String function, Object... subject) {
        Arena arena = Arena.ofAuto();
        MemorySegment size = arena.allocate(JAVA_LONG);
        call(function, append(subject, 0L, NULL, size));
        long bytes = size.get(JAVA_LONG, 0);
        MemorySegment value = arena.allocate(bytes + 1, Long.BYTES);
        call(function, append(subject, bytes, value, NULL));
        return value;
    }

    /** Launches a kernel and waits for it. */
    void run(
            MemorySegment queue,
            MemorySegment kernel,
            int dimensions,
            MemorySegment offset,
            MemorySegment global,
            MemorySegment local) {
        int status;
        try {
            status =
                    (int)
                            enqueueKernel.invokeExact(
                                    queue,
                                    kernel,
                                    dimensions,
                                    offset,
                                    global,
                                    local,
                                    0,
                                    NULL,
                                    NULL);
            if (status == 0) status = (int) finish.invokeExact(queue);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        check("the launch", status);
    }

    private static void check(String function, int status) {
        if (status != 0) throw new HostException(function + " failed with OpenCL error " + status);
    }

    private static Object[] append(Object[] first, Object... more) {
        List<Object> all = new ArrayList<>(Arrays.asList(first));
        all.addAll(Arrays.asList(more));
        return all.toArray(new Object[0]);
    }

    private static Object invoke(
            SymbolLookup library, String function, MemoryLayout result, Object... arguments) {
        try {
            return bind(library, function, result, arguments).invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + function, e);
        }
    }

    private static MethodHandle bind(
            SymbolLookup library, String function, MemoryLayout result, Object... samples) {
        MemoryLayout[] layouts =
                Arrays.stream(samples).map(OpenCl::layout).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker()
                .downcallHandle(
                        library.findOrThrow(function), FunctionDescriptor.of(result, layouts));
    }

    private static MemoryLayout layout(Object argument) {
        return switch (argument) {
            case Integer _ -> JAVA_INT;
            case Long _ -> JAVA_LONG;
            default -> ADDRESS;
        };
    }
}
