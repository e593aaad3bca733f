package dev.quern.abi;

/**
 * A kernel parameter.
 *
 * @param typeName the type as written, without qualifiers: {@code float4*}, {@code image2d_t}
 */
public record Parameter(String name, String typeName, Kind kind) {
    /** What the host passes for a parameter. */
    public sealed interface Kind {}

    /** A scalar, vector or struct, passed by value. */
    public record ByValue(DataLayout layout) implements Kind {}

    /** A pointer to global, constant or local memory. */
    public record Pointer(
            AddressSpace space,
            DataLayout element,
            boolean isConst,
            boolean isRestrict,
            boolean isVolatile)
            implements Kind {}

    /** An image. */
    public record Image(ImageShape shape, Access access) implements Kind {}

    /** A sampler. */
    public record Sampler() implements Kind {}

    /** The reading or the writing end of a pipe. An opaque packet's size is not known. */
    public record Pipe(Access access, DataLayout packet) implements Kind {}
}
