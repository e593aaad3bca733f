package dev.quern.back.simd.plan;

import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** The stretch of memory that an access covers, if its lanes lie at constant distances. */
public final class Run {
    private final Type element;
    private final int components;
    private final int[] starts;
    private final int length;

    private Run(Type element, int components, int[] starts, int length) {
        this.element = element;
        this.components = components;
        this.starts = starts;
        this.length = length;
    }

    /**
     * Null unless the lanes are whole elements apart.
     *
     * @param offset each lane's, in bytes from any point; all are below 2^30
     */
    public static @Nullable Run of(
            Type element, int components, int lanes, IntToLongFunction offset) {
        long lowest = Long.MAX_VALUE;
        for (int lane = 0; lane < lanes; lane++)
            lowest = Math.min(lowest, offset.applyAsLong(lane));
        int size = element.storeSize(64);
        var starts = new int[lanes];
        int last = 0;
        for (int lane = 0; lane < lanes; lane++) {
            long bytes = offset.applyAsLong(lane) - lowest;
            if (bytes % size != 0) return null;
            starts[lane] = (int) (bytes / size);
            last = Math.max(last, starts[lane]);
        }
        return new Run(element, components, starts, last + components);
    }

    public Type element() {
        return element;
    }

    /** How many elements each lane moves. */
    public int components() {
        return components;
    }

    public int elementSize() {
        return element.storeSize(64);
    }

    /** The elements from the lowest to the highest. */
    public int length() {
        return length;
    }

    public long bytes() {
        return (long) length * elementSize();
    }

    /** Where a lane's first component lies. */
    public int start(int lane) {
        return starts[lane];
    }

    /** The same in bytes. */
    public long offset(int lane) {
        return (long) starts[lane] * elementSize();
    }

    /** Whether each lane lies this many elements after the last. */
    public boolean hasStep(int step) {
        for (int lane = 1; lane < starts.length; lane++) {
            if (starts[lane] - starts[lane - 1] != step) return false;
        }
        return true;
    }

    /** Whether two lanes share an element. */
    public boolean overlaps() {
        int[] sorted = starts.clone();
        Arrays.sort(sorted);
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] - sorted[i - 1] < components) return true;
        }
        return false;
    }

    /** Whether lanes that do not overlap leave no gap. */
    public boolean isDense() {
        return length == components * starts.length;
    }

    /** Whether each lane's vector, padded to a power of two, directly follows the last lane's. */
    public boolean isWhole() {
        return hasStep(AccessPatterns.powerOfTwoAbove(components));
    }

    /** Whether an access for each lane costs less than one wide access and its shuffles. */
    public boolean isSparse() {
        if (components >= 4) return !(isWhole() || hasStep(0) || hasStep(1) || hasStep(-1));
        return length - components > AccessPatterns.widestStep(components) * (starts.length - 1);
    }
}
