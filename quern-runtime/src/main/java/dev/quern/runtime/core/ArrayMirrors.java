package dev.quern.runtime.core;

import dev.quern.runtime.spi.HostStorage;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Native copies of the arrays that kernels on the host are using, since the collector may move an
 * array. Launches that run at once share an array's copy, so their atomics work as on native
 * memory. It has room for the whole array, but only the slices in use take pages.
 */
final class ArrayMirrors {
    private static final Map<List<Object>, Shared> IN_USE = new HashMap<>();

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
     * @param aligned an offset in the array that must be aligned for an int
     */
    static synchronized Mirror acquire(Object array, long aligned) {
        Shared shared = IN_USE.get(key(array, aligned));
        if (shared == null) {
            shared = new Shared(sizeOf(array), origin(aligned));
            IN_USE.put(key(array, aligned), shared);
        }
        shared.users++;
        return shared.mirror;
    }

    static void release(Object array, long aligned) {
        Shared shared;
        synchronized (ArrayMirrors.class) {
            shared = Objects.requireNonNull(IN_USE.get(key(array, aligned)));
            if (--shared.users > 0) return;
            IN_USE.remove(key(array, aligned));
        }
        shared.mirror.close();
        shared.copy.free();
    }

    /** Slices whose ints do not line up share no atomic, and so can have different copies. */
    private static List<Object> key(Object array, long aligned) {
        return List.of(array, origin(aligned));
    }

    private static long origin(long aligned) {
        return -Math.floorMod(-aligned, Integer.BYTES);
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
