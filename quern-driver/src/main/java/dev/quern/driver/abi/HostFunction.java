package dev.quern.driver.abi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Calls C functions that take up to five integers or pointers, such as the host's callbacks. */
public final class HostFunction {
    private static final int MOST_ARGUMENTS = 5;

    /** One shape serves all: arguments go in registers, and a callee ignores the spare ones. */
    private static final MethodHandle CALL =
            Linker.nativeLinker()
                    .downcallHandle(
                            FunctionDescriptor.ofVoid(
                                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private HostFunction() {}

    public static void call(long function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try {
            CALL.invokeExact(
                    MemorySegment.ofAddress(function), all[0], all[1], all[2], all[3], all[4]);
        } catch (Throwable e) {
            throw new IllegalStateException("a native call cannot throw", e);
        }
    }
}
