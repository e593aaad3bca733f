package dev.quern.runtime.spi;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** The memory behind a buffer. Every range that it is given lies inside it. */
public interface Storage {
    long size();

    /** Fills {@code to}. */
    void read(long offset, MemorySegment to);

    /** Copies all of {@code from}. */
    void write(long offset, MemorySegment from);

    /** Copies runs to the host. */
    default void read(List<Work.Run> runs, MemorySegment to) {
        for (Work.Run run : runs) read(run.from(), to.asSlice(run.to(), run.size()));
    }

    /** Copies runs from the host. */
    default void write(List<Work.Run> runs, MemorySegment from) {
        for (Work.Run run : runs) write(run.to(), from.asSlice(run.from(), run.size()));
    }

    /** Repeats a pattern whose size divides {@code size}. */
    void fill(long offset, long size, MemorySegment pattern);

    /** The same over the target of each run. */
    default void fill(List<Work.Run> runs, MemorySegment pattern) {
        for (Work.Run run : runs) fill(run.to(), run.size(), pattern);
    }

    /** Copies to storage of the same device, or to {@link HostStorage}. The ranges may overlap. */
    void copyTo(long offset, Storage target, long targetOffset, long size);

    /** The same for runs. A run may overlap itself, but no other. */
    default void copyTo(List<Work.Run> runs, Storage target) {
        for (Work.Run run : runs) copyTo(run.from(), target, run.to(), run.size());
    }

    /** A view of a range, which lasts as long as this storage and is not freed itself. */
    Storage slice(long offset, long size);

    void free();
}
