package dev.quern.vulkan.driver;

import java.util.ArrayList;
import java.util.List;

/** The host memory of one recording at a time, for staging, arguments and reports. It is kept. */
final class Scratch {
    private static final long LEAST_BUFFER = 64 << 10;

    private final Gpu gpu;
    private final List<GpuBuffer> buffers = new ArrayList<>();

    /** The bytes that are taken of the last buffer. The others are full. */
    private long used;

    Scratch(Gpu gpu) {
        this.gpu = gpu;
    }

    HostBlock take(long size) {
        if (buffers.isEmpty() || used + size > buffers.getLast().size()) {
            long doubled = buffers.isEmpty() ? LEAST_BUFFER : 2 * buffers.getLast().size();
            buffers.add(new GpuBuffer(gpu, Math.max(size, doubled), GpuBuffer.Place.HOST));
            used = 0;
        }
        var block = new HostBlock(buffers.getLast(), used, size);
        used += Math.ceilDiv(size, GpuBuffer.BINDING_ALIGNMENT) * GpuBuffer.BINDING_ALIGNMENT;
        return block;
    }

    boolean owns(Object resource) {
        return buffers.contains(resource);
    }

    /** Takes every block back, and keeps the largest buffer. */
    void reset() {
        while (buffers.size() > 1) buffers.removeFirst().close();
        used = 0;
    }

    void destroy() {
        buffers.forEach(GpuBuffer::close);
    }
}
