package dev.quern.bench.speed;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.host.Timing;
import dev.quern.cpu.Profiler;
import dev.quern.runtime.Device;
import dev.quern.runtime.internal.Internals;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The program behind {@code scripts/bench --profile}: how much sampling slows a launch. */
public final class ProfileBench {
    /** Each gives the same result every time, so the plain launches need no restoring. */
    private static final List<String> WORKLOADS =
            List.of("mandelbrot", "nbody", "waves", "collatz", "darts");

    private static final String DEVICE = "cpu:tune=false";
    private static final int ROUNDS = 12;
    private static final long BURST_NANOS = 40_000_000;

    private ProfileBench() {}

    public static void main(String[] names) throws IOException {
        System.out.printf("%-16s %10s %10s %7s%n", "median ms", "plain", "sampled", "cost");
        for (String name : names.length == 0 ? WORKLOADS : List.of(names))
            compare(Workloads.named(name));
    }

    private static void compare(Workload workload) throws IOException {
        try (Device plainDevice = Device.open(DEVICE);
                Device sampledDevice = Device.open(DEVICE);
                Profiler profiler =
                        Objects.requireNonNull(Profiler.attach(Internals.backend(sampledDevice)))) {
            Host.Launch plain = prepare(workload, plainDevice);
            Host.Launch sampled = prepare(workload, sampledDevice);
            var plainTimes = new ArrayList<Duration>();
            var sampledTimes = new ArrayList<Duration>();
            for (int round = 0; round < ROUNDS; round++) {
                burst(sampled, sampledTimes);
                profiler.pause();
                burst(plain, plainTimes);
            }
            double without = Timing.of(plainTimes).median();
            double with = Timing.of(sampledTimes).median();
            System.out.printf(
                    Locale.ROOT,
                    "%-16s %10.3f %10.3f %6.1f%%%n",
                    workload.name(),
                    without,
                    with,
                    100 * (with / without - 1));
        }
    }

    /** The first two launches compile, and a profiler's second one counts. */
    private static Host.Launch prepare(Workload workload, Device device) throws IOException {
        Host.Launch launch =
                new QuernHost(device, kernel -> kernel)
                        .build(workload.source(), workload.options())
                        .prepare(
                                workload.kernel(),
                                workload.grid(),
                                workload.arguments().apply(new Inputs()));
        launch.run();
        launch.run();
        return launch;
    }

    private static void burst(Host.Launch launch, List<Duration> times) {
        long end = System.nanoTime() + BURST_NANOS;
        for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
            launch.run();
            times.add(Duration.ofNanos(System.nanoTime() - start));
        }
    }
}
