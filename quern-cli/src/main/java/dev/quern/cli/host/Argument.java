package dev.quern.cli.host;

import dev.quern.abi.ImageShape;

import java.lang.foreign.MemorySegment;

/** A kernel argument, described without a device. Hosts copy its bytes and never change them. */
public sealed interface Argument {
    /** A scalar, vector or struct. */
    record Value(MemorySegment bytes) implements Argument {}

    /** A buffer with its first contents. */
    record Buffer(MemorySegment bytes) implements Argument {}

    /** The buffer of an earlier argument, passed again. */
    record Same(int argument) implements Argument {}

    /** A pointer with no data: local memory of this size, or a null global or constant pointer. */
    record Unbacked(long size) implements Argument {}

    /**
     * An image with its first contents, row by row. Sizes that the shape lacks are 1.
     *
     * @param order OpenCL's name for the channel order, without {@code CL_}: {@code RGBA}
     * @param channelType the same for the channel data type: {@code UNORM_INT8}
     */
    record Image(
            ImageShape shape,
            int width,
            int height,
            int depth,
            int layers,
            String order,
            String channelType,
            MemorySegment bytes)
            implements Argument {}

    /**
     * A sampler.
     *
     * @param addressing OpenCL's name for the mode, without {@code CL_ADDRESS_}: {@code CLAMP}
     */
    record Sampler(boolean normalized, String addressing, boolean linear) implements Argument {}
}
