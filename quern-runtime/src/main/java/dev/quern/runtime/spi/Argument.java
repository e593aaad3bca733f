package dev.quern.runtime.spi;

import dev.quern.abi.ImageDescriptor;
import dev.quern.eval.RegionTable;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A kernel argument that fits its parameter. */
public sealed interface Argument {
    /** A scalar, vector or struct: as many bytes as its layout has, little-endian. */
    @SuppressWarnings("ArrayRecordComponent") // Made for one launch, and never compared.
    record Bytes(byte[] bytes) implements Argument {}

    /** A buffer. The same buffer passed twice gives the same storage. */
    record Memory(Storage storage) implements Argument {
        /** The native memory, on a device whose storage is {@link HostStorage}. */
        public MemorySegment segment() {
            return ((HostStorage) storage).segment();
        }
    }

    /** The shared virtual memory that a kernel can reach, in order of address. */
    record Regions(RegionTable table, List<MemorySegment> regions) implements Argument {}

    /** A null global or constant pointer. */
    record Null() implements Argument {}

    /** Local memory of this many bytes for each work-group. */
    record LocalMemory(long size) implements Argument {}

    /** An image. */
    record Image(ImageDescriptor descriptor, Memory texels) implements Argument {}

    /** A sampler, in the SPIR encoding. */
    record Sampler(int bits) implements Argument {}
}
