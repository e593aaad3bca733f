package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageDescriptor;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;

/**
 * What an allocation number stands for: a variable, or a kernel argument.
 *
 * @param memory what holds the bytes; null for a private variable, which each work-item keeps
 * @param start where the bytes start in that memory
 * @param image what the bytes are the texels of, if anything
 */
public record Allocation(
        String name,
        boolean isArgument,
        AddressSpace space,
        boolean isReadOnly,
        @Nullable MemorySegment memory,
        long start,
        long size,
        @Nullable ImageDescriptor image) {

    /** Whether so many bytes at an offset are all inside. */
    public boolean contains(long offset, long bytes) {
        return offset >= 0 && bytes >= 0 && offset <= size - bytes;
    }

    /** An argument that takes the whole segment. */
    public static Allocation argument(String name, AddressSpace space, MemorySegment memory) {
        boolean readOnly = space == AddressSpace.CONSTANT || memory.isReadOnly();
        return new Allocation(name, true, space, readOnly, memory, 0, memory.byteSize(), null);
    }

    /** An image argument. */
    public static Allocation image(String name, ImageDescriptor image, MemorySegment texels) {
        return new Allocation(
                name, true, AddressSpace.GLOBAL, false, texels, 0, texels.byteSize(), image);
    }
}
