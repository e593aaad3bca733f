package dev.quern.runtime.spi;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Memory from C's allocator. An arena writes its zeros, which takes every page at once; these pages
 * cost nothing until they are used.
 */
final class LazyMemory {
    private static final MethodHandle CALLOC =
            bind(
                    "calloc",
                    FunctionDescriptor.of(
                            ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));
    private static final MethodHandle MALLOC =
            bind("malloc", FunctionDescriptor.of(ValueLayout.ADDRESS, ValueLayout.JAVA_LONG));
    private static final MethodHandle FREE =
            bind("free", FunctionDescriptor.ofVoid(ValueLayout.ADDRESS));

    private LazyMemory() {}

    /**
     * Works as {@link Arena#allocate(long, long)} does, but for the zeros if they are not wanted.
     */
    static MemorySegment allocate(Arena arena, long size, int alignment, boolean isZero) {
        MemorySegment start;
        try {
            start =
                    isZero
                            ? (MemorySegment) CALLOC.invokeExact(size + alignment, 1L)
                            : (MemorySegment) MALLOC.invokeExact(size + alignment);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (start.address() == 0) throw new OutOfMemoryError();
        return start.reinterpret(size + alignment, arena, LazyMemory::free)
                .asSlice(Math.floorMod(-start.address(), alignment), size);
    }

    private static void free(MemorySegment start) {
        try {
            FREE.invokeExact(start);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MethodHandle bind(String name, FunctionDescriptor type) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
    }
}
