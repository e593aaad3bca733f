package dev.quern.bench.speed;

import dev.quern.abi.ScalarType;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Timing;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The program behind {@code scripts/bench --overheads}: what the {@code cpu} device loses to
 * streaming, to threads and to a launch.
 */
public final class OverheadCommand {
    private static final int ROUNDS = 15;

    /** These ratios are close, and the JVM's own compiler takes a core for the first seconds. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private static final List<String> COMPUTE_BOUND =
            List.of("mandelbrot", "nbody", "darts", "waves", "collatz");

    private OverheadCommand() {}

    /** An empty kernel on one work-item, and on enough to be shared among threads. */
    static List<Workload> emptyLaunches() {
        return Stream.of(1, 4096)
                .map(items ->
                        new Workload(
                                "launch",
                                "empty_" + items,
                                List.of("empty.cl"),
                                List.of(),
                                "empty",
                                Grid.of(items),
                                in -> List.of(in.zeros(1)),
                                Agreement.within(0, ScalarType.INT)))
                .toList();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Timing> times = time("saxpy", Worker.QUERN, CLoopHost.NAME);
        print("saxpy against a C loop", times.get(0).median(), times.get(1).median(), "ms");
        int threads = Runtime.getRuntime().availableProcessors();
        for (String name : COMPUTE_BOUND) {
            times = time(name, Worker.QUERN, Worker.QUERN_ONE_THREAD);
            print(
                    name + ", " + threads + " threads against 1",
                    times.get(0).median(),
                    times.get(1).median(),
                    "ms");
        }
        for (Workload launch : emptyLaunches()) {
            times = time(launch.name(), Worker.QUERN, "pocl", "intel");
            double peer = Math.min(times.get(1).median(), times.get(2).median());
            print(
                    launch.name() + " against the faster peer",
                    1000 * times.get(0).median(),
                    1000 * peer,
                    "us");
        }
    }

    private static List<Timing> time(String workload, String... hosts)
            throws IOException, InterruptedException {
        try (var contest = new Contest(Workloads.named(workload))) {
            contest.start(List.of(hosts));
            List<String> differences = contest.disagreements();
            if (!differences.isEmpty())
                throw new IllegalStateException(workload + ": " + differences);
            contest.warmUp(SETTLING);
            return contest.time(ROUNDS);
        }
    }

    private static void print(String what, double ours, double other, String unit) {
        System.out.printf(
                Locale.ROOT,
                "%-40s %8.2f %s %8.2f %s %7.2fx%n",
                what,
                ours,
                unit,
                other,
                unit,
                other / ours);
    }
}
