package dev.quern.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Makes {@link Driver#call} a C function, which the library prefers to JNI in a busy program. */
final class Upcall {
    private Upcall() {}

    static long address() throws ReflectiveOperationException {
        var shape = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG);
        MethodHandle call =
                MethodHandles.lookup().findStatic(Driver.class, "call", shape.toMethodType());
        return Linker.nativeLinker().upcallStub(call, shape, Arena.global()).address();
    }
}
