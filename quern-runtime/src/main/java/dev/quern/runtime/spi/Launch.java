package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/**
 * One run of a kernel.
 *
 * @param range never empty; without a local size, the device chooses one
 * @param arguments one for each parameter
 * @param printf this launch's memory for {@link ProgramCode#printfVariable}, if the kernel prints
 * @param hasTimeout whether a time limit may cancel it, as an interruption always may
 * @param compiler where the device does whatever compiling the launch needs
 * @param badReads takes the reads that gave zero, at the end; null if a bad read ends the launch
 * @param partition null for the whole device
 */
public record Launch(
        NdRange range,
        List<Argument> arguments,
        @Nullable Storage printf,
        Cancellation cancellation,
        boolean hasTimeout,
        Compiler compiler,
        @Nullable Consumer<KernelFault> badReads,
        @Nullable Partition partition) {
    /** Keeps compiling out of a launch's running time, and lets its caller stop waiting. */
    public interface Compiler {
        /**
         * Runs the work on a thread with a large stack, after any earlier work for the kernel, and
         * waits. If the wait is cut short the work goes on, so it must store its result for later
         * launches. The program and the arguments' storage last until it ends, but it must not
         * touch their data.
         *
         * @throws KernelFault on a timeout or an interrupt
         */
        void compile(Runnable work);
    }

    /** The printf buffer on a device that uses host memory; empty if the kernel does not print. */
    public MemorySegment printfMemory() {
        return printf instanceof HostStorage host ? host.segment() : MemorySegment.NULL;
    }

    /**
     * The range with a local size: its own, or else one of at most {@code maxItems} work-items that
     * divides the global size, as wide as can be in the first dimension.
     */
    public NdRange groupedRange(int maxItems) {
        if (range.hasLocal()) return range;
        var local = new long[range.dimensions()];
        long room = maxItems;
        for (int d = 0; d < local.length; d++) {
            local[d] = Math.min(room, range.global(d));
            while (range.global(d) % local[d] != 0) local[d]--;
            room /= local[d];
        }
        return range.withLocal(local);
    }
}
