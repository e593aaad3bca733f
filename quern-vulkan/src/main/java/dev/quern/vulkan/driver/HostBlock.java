package dev.quern.vulkan.driver;

import java.lang.foreign.MemorySegment;

/** A part of a buffer in host memory, which is lent until its {@link Submission} is closed. */
public record HostBlock(GpuBuffer buffer, long offset, long size) {
    public MemorySegment memory() {
        return buffer.memory().asSlice(offset, size);
    }

    public Binding binding() {
        return new Binding(
                this,
                buffer.handle(),
                offset,
                Math.ceilDiv(size, GpuBuffer.GRANULE) * GpuBuffer.GRANULE);
    }
}
