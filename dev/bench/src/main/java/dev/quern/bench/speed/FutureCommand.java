package dev.quern.bench.speed;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.CommandQueue;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Times one launch by {@code Kernel.run}, through a future, and from a virtual thread. */
public final class FutureCommand {
    private static final int ROUNDS = 21;
    private static final long ROUND_NANOS = 30_000_000;

    private static final String SOURCE =
            """
            kernel void empty(global float *y) {}

            kernel void scale(global float *y) { y[get_global_id(0)] *= 0.5f; }

            kernel void loop(global float *y) {
                size_t i = get_global_id(0);
                while (y[i] > 1) y[i] *= 0.5f;
            }
            """;

    private record Case(String kernel, int items) {}

    private FutureCommand() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        try (Device device = Device.open(arguments.length > 0 ? arguments[0] : "cpu");
                CommandQueue queue = device.queue()) {
            var program = device.build(SOURCE);
            System.out.println("kernel  work-items     run  future  virtual   (microseconds)");
            for (Case each :
                    List.of(
                            new Case("empty", 1),
                            new Case("scale", 1024),
                            new Case("loop", 1024),
                            new Case("scale", 1 << 18))) {
                compare(queue, program.kernel(each.kernel()), each.items());
            }
        }
    }

    /** The three take turns, so that they share whatever else the machine does. */
    private static void compare(CommandQueue queue, Kernel kernel, int items)
            throws InterruptedException, ExecutionException {
        Range range = Range.of(items);
        Buffer y = queue.device().allocate(4L * items);
        var times = new double[3][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            times[0][round] = microsEach(() -> kernel.run(range, y));
            times[1][round] = microsEach(() -> queue.run(kernel, range, y).join());
            var virtual = new FutureTask<>(() -> microsEach(() -> kernel.run(range, y)));
            Thread.startVirtualThread(virtual);
            times[2][round] = virtual.get();
        }
        System.out.printf(
                "%-7s %10d %7.2f %7.2f %8.2f%n",
                kernel.name(), items, median(times[0]), median(times[1]), median(times[2]));
    }

    private static double microsEach(Runnable launch) {
        long start = System.nanoTime();
        long count = 0;
        while (System.nanoTime() - start < ROUND_NANOS) {
            for (int i = 0; i < 16; i++) launch.run();
            count += 16;
        }
        return (System.nanoTime() - start) / 1e3 / count;
    }

    private static double median(double[] times) {
        Arrays.sort(times);
        return times[times.length / 2];
    }
}
