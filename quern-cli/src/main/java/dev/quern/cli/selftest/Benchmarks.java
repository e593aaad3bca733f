package dev.quern.cli.selftest;

import dev.quern.cli.host.Timing;
import dev.quern.cli.testfile.Outcome;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A few rates that show whether a device is about as quick as it should be. */
final class Benchmarks {
    static final List<String> NAMES = List.of("launch", "transfer", "memory", "arithmetic");

    private static final int STEPS = 128;
    private static final int FLOPS_IN_A_STEP = 16;

    /** Each leaves 1s in y, given 1s in x, but the compiler cannot know that. */
    private static final String SOURCE =
            """
            kernel void copy(global const float4 *x, global float4 *y) {
                y[get_global_id(0)] = x[get_global_id(0)];
            }
            kernel void arithmetic(global const float4 *x, global float4 *y) {
                float4 one = x[get_global_id(0)], zero = one - 1, a = one, b = one + one;
                for (int i = 0; i < STEPS; i++) {
                    a = mad(a, one, zero);
                    b = mad(b, one, zero);
                }
                y[get_global_id(0)] = b - a;
            }
            """;

    private static final int LANES = 4;
    private static final int ITEM_BYTES = LANES * Float.BYTES;
    private static final int FEWEST_ITEMS = 1 << 8;
    private static final int MOST_ITEMS = 1 << 22;

    /** A run that takes this long hides the cost of its launch. */
    private static final double ENOUGH_MILLIS = 20;

    private static final Duration TIMED_FOR = Duration.ofMillis(100);
    private static final int FEWEST_RUNS = 3;

    private Benchmarks() {}

    static Outcome run(String name, Device device) {
        long most = Math.min(MOST_ITEMS, device.info().limits().maxAllocation() / ITEM_BYTES);
        try (Program program = device.build(SOURCE, "-DSTEPS=" + STEPS)) {
            Kernel kernel = program.kernel(name.equals("arithmetic") ? "arithmetic" : "copy");
            // A GPU needs millions of work-items, and an interpreter would take minutes over them.
            for (int items = name.equals("launch") ? 1 : FEWEST_ITEMS; ; items *= 4) {
                var ones = new float[items * LANES];
                Arrays.fill(ones, 1);
                var results = new float[ones.length];
                double millis;
                try (Buffer x = device.buffer(ones);
                        Buffer y = device.allocate(x.size())) {
                    Range range = Range.of(items);
                    millis =
                            medianMillis(
                                    name.equals("transfer")
                                            ? () -> roundTrip(ones, y, results)
                                            : () -> kernel.run(range, x, y));
                    y.read(0, results);
                }
                int wrong = Arrays.mismatch(ones, results);
                if (wrong >= 0)
                    return Outcome.fail(
                            "value "
                                    + wrong
                                    + " of "
                                    + ones.length
                                    + " is "
                                    + results[wrong]
                                    + ", expected 1.0");
                if (items == 1 || millis >= ENOUGH_MILLIS || items * 4L > most)
                    return Outcome.pass(rate(name, items, millis));
            }
        }
    }

    private static void roundTrip(float[] from, Buffer buffer, float[] to) {
        buffer.write(0, from);
        buffer.read(0, to);
    }

    /** The first run compiles, and is not counted. */
    private static double medianMillis(Runnable action) {
        action.run();
        var times = new ArrayList<Duration>();
        long end = System.nanoTime() + TIMED_FOR.toNanos();
        while (times.size() < FEWEST_RUNS || System.nanoTime() < end) {
            long start = System.nanoTime();
            action.run();
            times.add(Duration.ofNanos(System.nanoTime() - start));
        }
        return Timing.of(times).median();
    }

    private static String rate(String name, long items, double millis) {
        double billions = items / millis / 1e6;
        long kibibytes = items * ITEM_BYTES / 1024;
        return switch (name) {
            case "launch" ->
                    String.format(
                            Locale.ROOT, "%.1f us for one work-item, waited for", millis * 1e3);
            case "transfer" ->
                    String.format(
                            Locale.ROOT,
                            "%.2f GB/s to the device and back, on %d KiB",
                            billions * 2 * ITEM_BYTES,
                            kibibytes);
            case "memory" ->
                    String.format(
                            Locale.ROOT,
                            "%.2f GB/s read and written by a kernel, on %d KiB",
                            billions * 2 * ITEM_BYTES,
                            kibibytes);
            default ->
                    String.format(
                            Locale.ROOT,
                            "%.2f GFLOP/s of float mad",
                            billions * STEPS * FLOPS_IN_A_STEP);
        };
    }
}
