package dev.quern.runtime;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * Whether a buffer was made from floats or from doubles, for as long as the host has put nothing
 * else in it. A buffer shares this with its slices.
 */
final class Origin {
    private volatile @Nullable Elements elements;

    @Nullable Elements elements() {
        return elements;
    }

    void set(MemorySegment data) {
        elements = elementsOf(data);
    }

    void set(java.nio.Buffer data) {
        if (data instanceof FloatBuffer) elements = Elements.FLOATS;
        if (data instanceof DoubleBuffer) elements = Elements.DOUBLES;
    }

    /** Notes a write by the host. */
    void mixWith(MemorySegment data) {
        if (elements != null) mixWith(elementsOf(data));
    }

    void mixWith(@Nullable Elements written) {
        if (elements != written) elements = null;
    }

    private static @Nullable Elements elementsOf(MemorySegment data) {
        Object array = data.heapBase().orElse(null);
        if (array instanceof float[]) return Elements.FLOATS;
        return array instanceof double[] ? Elements.DOUBLES : null;
    }
}
