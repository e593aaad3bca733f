package dev.quern.runtime.spi;

import java.lang.foreign.MemorySegment;

/** The memory behind a buffer. Every range that it is given lies inside it. */
public interface Storage {
    long size();

    /** Fills {@code to}. */
    void read(long offset, MemorySegment to);

    /** Copies all of {@code from}. */
    void write(long offset, MemorySegment from);

    /** Repeats a pattern whose size divides {@code size}. */
    void fill(long offset, long size, MemorySegment pattern);

    /** Copies to storage of the same device, or to {@link HostStorage}. The ranges may overlap. */
    void copyTo(long offset, Storage target, long targetOffset, long size);

    /** A view of a range, which lasts as long as this storage and is not freed itself. */
    Storage slice(long offset, long size);

    void free();
}
