package dev.quern.analysis.image;

/** Where a resource comes from. */
public sealed interface Origin {
    /** The kernel's argument at this position. */
    record Argument(int index) implements Origin {}

    /** A sampler written in the source, in the SPIR encoding. */
    record Literal(int bits) implements Origin {}

    /** The buffer that a driver supplies for private variables which must stay in memory. */
    record PrivateMemory() implements Origin {}
}
