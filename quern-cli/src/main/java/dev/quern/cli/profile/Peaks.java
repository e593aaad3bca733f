package dev.quern.cli.profile;

import dev.quern.back.simd.plan.Arithmetic;
import dev.quern.cpu.Profiler;
import dev.quern.cpu.profile.Work;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.math.BigInteger;
import java.util.List;

/** Measures what this machine can do, with the threads and instructions of a profiled device. */
final class Peaks implements AutoCloseable {
    private static final long MEASURING_NANOS = 40_000_000;
    private static final int FEWEST_LAUNCHES = 4;

    /** Vectors of work-items for each thread, and the steps of each: about half a millisecond. */
    private static final int VECTORS = 64;

    private static final int STEPS = 4000;
    private static final int DIVISION_STEPS = 500;

    /** Data that is larger than this fits no cache either. */
    private static final long MOST_BYTES = 1L << 30;

    /** This fits every first-level cache, and less might be kept in registers. */
    private static final long FEWEST_BYTES_A_THREAD = 16 << 10;

    /** Small data is swept until this much has moved, so that a launch's own cost is lost. */
    private static final long BYTES_A_THREAD = 32 << 20;

    /** The mix of reads, writes and updates is rounded to so many parts. */
    private static final int PARTS = 6;

    private static final int UINT4_BYTES = 16;

    private final Device device;
    private final int threads;
    private final int lanes;

    Peaks(Profiler profiler) {
        device = Device.open(profiler.plainDevice());
        threads = profiler.threads();
        lanes = profiler.lanes();
    }

    /** Operations a second. */
    double arithmetic(Arithmetic kind) {
        return switch (kind) {
            case FLOAT -> arithmetic("float", 12, "x*a+b", 2, STEPS);
            case DOUBLE -> arithmetic("double", 5, "x*a+a", 2, STEPS);
            case FLOAT_DIVISION -> arithmetic("float", 8, "b/x", 1, DIVISION_STEPS);
            case DOUBLE_DIVISION -> arithmetic("double", 4, "b/x", 1, DIVISION_STEPS);
            case INTEGER -> arithmetic("uint", 12, "(x+a)^b", 2, STEPS);
        };
    }

    private double arithmetic(String type, int chains, String step, int operations, int steps) {
        Kernel kernel =
                build("arithmetic", "-DT=" + type + " -DCHAINS=" + chains + " -DSTEP=" + step);
        long items = (long) threads * VECTORS * lanes;
        Range range = Range.of(items).withLocal(lanes);
        Buffer out = filled(items * Double.BYTES);
        return (double) items
                * steps
                * chains
                * operations
                / leastSeconds(() -> kernel.run(range, out, steps, 1));
    }

    /**
     * Bytes a second, for data as large as this work's, and read and written in its proportions.
     */
    double bandwidth(Work work) {
        long[] mix = mixOf(work);
        Kernel kernel =
                build(
                        "bandwidth",
                        "-DREADS=" + mix[0] + " -DWRITES=" + mix[1] + " -DUPDATES=" + mix[2]);
        long blocks = (long) threads * lanes * UINT4_BYTES;
        long stepBytes = blocks * (mix[0] + mix[1] + mix[2]);
        long steps =
                Math.ceilDiv(
                        Math.clamp(work.footprint(), threads * FEWEST_BYTES_A_THREAD, MOST_BYTES),
                        stepBytes);
        long sweeps = Math.ceilDiv(threads * BYTES_A_THREAD, steps * stepBytes);
        Object[] arguments = {
            filled(steps * blocks * mix[0]),
            filled(steps * blocks * mix[1]),
            filled(steps * blocks * mix[2]),
            filled(blocks),
            steps,
            sweeps
        };
        Range range = Range.of((long) threads * lanes).withLocal(lanes);
        return (double) sweeps
                * steps
                * (stepBytes + blocks * mix[2])
                / leastSeconds(() -> kernel.run(range, arguments));
    }

    /** Reads, writes and updates, as the smallest whole numbers that are near their ratio. */
    private static long[] mixOf(Work work) {
        long[] mix = {work.read(), work.written(), work.updated()};
        BigInteger common = BigInteger.ZERO;
        for (int i = 0; i < mix.length; i++) {
            mix[i] = Math.round((double) PARTS * mix[i] / work.footprint());
            common = common.gcd(BigInteger.valueOf(mix[i]));
        }
        for (int i = 0; i < mix.length; i++) mix[i] /= common.longValue();
        return mix;
    }

    /** Pages that were never written would all be one page of zeros. */
    private Buffer filled(long bytes) {
        Buffer buffer = device.allocate(Math.max(bytes, UINT4_BYTES));
        buffer.fill(1);
        return buffer;
    }

    private Kernel build(String name, String options) {
        Source source = Source.of("peaks.cl", Resources.text("peaks.cl"));
        return device.build(List.of(source), BuildOptions.parse(options), IncludeResolver.none())
                .kernel(name)
                .withoutBoundsChecks();
    }

    private static double leastSeconds(Runnable launch) {
        launch.run();
        long least = Long.MAX_VALUE;
        long spent = 0;
        for (int i = 0; i < FEWEST_LAUNCHES || spent < MEASURING_NANOS; i++) {
            long start = System.nanoTime();
            launch.run();
            long taken = System.nanoTime() - start;
            least = Math.min(least, taken);
            spent += taken;
        }
        return least / 1e9;
    }

    @Override
    public void close() {
        device.close();
    }
}
