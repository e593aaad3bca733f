package dev.quern.runtime.spi;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose parameters and result are integers or pointers. Every supported calling
 * convention ignores surplus arguments, so one handle serves them all; linking a handle for each
 * signature would take a good part of a cold start.
 */
public final class NativeCall {
    private static final int MOST_ARGUMENTS = 7;
    private static final MethodHandle CALL = link();

    private NativeCall() {}

    private static MethodHandle link() {
        var parameters = new MemoryLayout[MOST_ARGUMENTS];
        Arrays.fill(parameters, ValueLayout.JAVA_LONG);
        return Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, parameters));
    }

    /** Calls a function. If it returns a narrower integer, the upper bits mean nothing. */
    public static long call(MemorySegment function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        return call(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
    }

    /** The same with no array. */
    public static long call(
            MemorySegment function, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error thrown) {
            throw thrown;
        } catch (Throwable thrown) {
            throw new IllegalStateException("a native call cannot throw", thrown);
        }
    }
}
