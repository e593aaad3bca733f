package dev.quern.runtime;

import dev.quern.runtime.spi.HostStorage;

import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Objects;

/**
 * Native copies of the arrays that kernels on the host are using, since the collector may move an
 * array. Launches that run at once share an array's copy, so their atomics work as on native
 * memory. It has room for the whole array, but only the slices in use take pages.
 */
final class ArrayMirrors {
    private static final IdentityHashMap<Object, Shared> IN_USE = new IdentityHashMap<>();

    private static final class Shared {
        final HostStorage copy;
        final Mirror mirror;
        int users;

        Shared(long size, long origin) {
            copy = HostStorage.allocateUnset(size - origin);
            mirror = new Mirror(copy, origin);
        }
    }

    private ArrayMirrors() {}

    /**
     * An array's mirror, until {@link #release}.
     *
     * @param aligned an offset in the array that a new copy aligns
     */
    static synchronized Mirror acquire(Object array, long aligned) {
        Shared shared = IN_USE.get(array);
        if (shared == null) {
            shared = new Shared(sizeOf(array), -Math.floorMod(-aligned, HostStorage.ALIGNMENT));
            IN_USE.put(array, shared);
        }
        shared.users++;
        return shared.mirror;
    }

    static void release(Object array) {
        Shared shared;
        synchronized (ArrayMirrors.class) {
            shared = Objects.requireNonNull(IN_USE.get(array));
            if (--shared.users > 0) return;
            IN_USE.remove(array);
        }
        shared.mirror.close();
        shared.copy.free();
    }

    private static long sizeOf(Object array) {
        MemorySegment all =
                switch (array) {
                    case byte[] bytes -> MemorySegment.ofArray(bytes);
                    case short[] shorts -> MemorySegment.ofArray(shorts);
                    case char[] chars -> MemorySegment.ofArray(chars);
                    case int[] ints -> MemorySegment.ofArray(ints);
                    case long[] longs -> MemorySegment.ofArray(longs);
                    case float[] floats -> MemorySegment.ofArray(floats);
                    default -> MemorySegment.ofArray((double[]) array);
                };
        return all.byteSize();
    }
}
