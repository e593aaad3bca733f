package dev.quern.cli.host;

import dev.quern.source.Source;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A device that builds and runs OpenCL C. Its operations fail with a {@link HostException}. */
public interface Host extends AutoCloseable {
    /** What a test may ask of a device. */
    record Traits(String name, List<String> extensions, long largestGroup, boolean hasImages) {}

    /** A built program. */
    interface Program extends AutoCloseable {
        /** Puts the arguments on the device, ready to be launched over a grid. */
        Launch prepare(String kernel, Grid grid, List<Argument> arguments);

        @Override
        void close();
    }

    /** A kernel with its arguments on the device. */
    interface Launch extends AutoCloseable {
        /** Runs the kernel and waits until it has finished. */
        void run();

        /** A copy of what a buffer or image argument now holds. */
        MemorySegment read(int argument);

        @Override
        void close();
    }

    Traits traits();

    /** Builds a source, whose name is the path of its file. Each option is one word. */
    Program build(Source source, List<String> options);

    @Override
    void close();
}
