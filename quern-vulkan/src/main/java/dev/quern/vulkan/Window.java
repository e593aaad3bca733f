package dev.quern.vulkan;

import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.runtime.spi.Argument;
import dev.quern.vulkan.driver.Binding;
import dev.quern.vulkan.driver.GpuBuffer;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The part of a buffer that a launch binds for an argument. That is all of it if one descriptor can
 * take that, so that small views of a large buffer cost nothing either.
 */
record Window(GpuBuffer buffer, long start, long size) {
    /**
     * Null for an argument that has no memory. Views that overlap get the same window, in which a
     * kernel can compare pointers to them.
     *
     * @param range the most bytes that a descriptor takes
     */
    static @Nullable Window of(List<Argument> arguments, int ordinal, long range) {
        VulkanStorage storage = VulkanStorage.of(arguments.get(ordinal));
        if (storage == null) return null;
        GpuBuffer buffer = storage.buffer();
        if (buffer.size() <= range) return of(storage);

        long start = storage.offset();
        long end = start + storage.size();
        for (long before = -1; end - start != before; ) {
            before = end - start;
            for (Argument argument : arguments) {
                VulkanStorage other = VulkanStorage.of(argument);
                if (other == null || !storage.sharesBufferWith(other)) continue;
                if (other.offset() >= end || other.offset() + other.size() <= start) continue;
                start = Math.min(start, other.offset());
                end = Math.max(end, other.offset() + other.size());
            }
        }
        // Even an empty view at the buffer's end must have something bound.
        start = Math.min(start, buffer.size() - 1) & -GpuBuffer.BINDING_ALIGNMENT;
        long granules = Math.max(1, Math.ceilDiv(end - start, GpuBuffer.GRANULE));
        return new Window(buffer, start, granules * GpuBuffer.GRANULE);
    }

    /** The byte of its window at which an argument's memory starts, or 0 if it has none. */
    static long startOf(List<Argument> arguments, int ordinal, long range) {
        VulkanStorage storage = VulkanStorage.of(arguments.get(ordinal));
        return storage == null
                ? 0
                : storage.offset() - Objects.requireNonNull(of(arguments, ordinal, range)).start;
    }

    /** All of a storage's buffer. */
    static Window of(VulkanStorage storage) {
        return new Window(storage.buffer(), 0, storage.buffer().size());
    }

    /** The arguments whose windows are too large for one descriptor. */
    static BufferPieces pieces(List<Argument> arguments, long range) {
        long size = Long.highestOneBit(range);
        var counts = new TreeMap<Integer, Integer>();
        for (int i = 0; i < arguments.size(); i++) {
            Window window = of(arguments, i, range);
            if (window != null && window.size > range)
                counts.put(i, (int) Math.ceilDiv(window.size, size));
        }
        return counts.isEmpty() ? BufferPieces.NONE : new BufferPieces(size, counts);
    }

    Binding binding() {
        return buffer.binding(start, size);
    }

    Binding piece(int index, long pieceSize) {
        long skipped = index * pieceSize;
        return buffer.binding(start + skipped, Math.min(pieceSize, size - skipped));
    }
}
