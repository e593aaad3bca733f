package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.INT;
import static dev.quern.abi.ScalarType.UCHAR;
import static dev.quern.abi.ScalarType.UINT;
import static dev.quern.bench.speed.Agreement.within;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bench.peer.Oclgrind;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.host.Timing;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The program behind {@code scripts/bench --debug}: the {@code debug} device against Oclgrind, both
 * looking for races and uninitialised values, on the benchmark's kernels at small sizes.
 */
public final class DebugBench {
    private static final int ROUNDS = 3;

    private DebugBench() {}

    public static void main(String[] args) throws IOException {
        var out = new PrintWriter(System.out, true, UTF_8);
        var report = new Report(out, List.of("debug", "oclgrind"));
        boolean agreed = true;
        try (Host ours = new QuernHost(Device.open("debug"), Kernel::withBugChecks);
                Host theirs = Oclgrind.open()) {
            report.printHeader();
            for (Workload workload : workloads())
                agreed &= compare(workload, ours, theirs, report, out);
            report.printMeans();
        } catch (HostException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(1);
        }
        System.exit(agreed ? 0 : 1);
    }

    private static boolean compare(
            Workload workload, Host ours, Host theirs, Report report, PrintWriter out)
            throws IOException {
        try (Host.Program ourProgram = ours.build(workload.source(), workload.options());
                Host.Program theirProgram = theirs.build(workload.source(), workload.options());
                Host.Launch our = prepare(ourProgram, workload);
                Host.Launch their = prepare(theirProgram, workload)) {
            our.run();
            their.run();
            for (int output : workload.agreement().outputs()) {
                String difference =
                        workload.agreement().difference(our.read(output), their.read(output));
                if (difference == null) continue;
                out.println("DIFFERENT " + workload.name() + ": " + difference);
                return false;
            }
            var ourTimes = new ArrayList<Duration>();
            var theirTimes = new ArrayList<Duration>();
            for (int round = 0; round < ROUNDS; round++) {
                ourTimes.add(time(our));
                theirTimes.add(time(their));
            }
            report.add(workload, List.of(Timing.of(ourTimes), Timing.of(theirTimes)));
            return true;
        }
    }

    private static Host.Launch prepare(Host.Program program, Workload workload) {
        return program.prepare(
                workload.kernel(), workload.grid(), workload.arguments().apply(new Inputs()));
    }

    private static Duration time(Host.Launch launch) {
        long start = System.nanoTime();
        launch.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private static List<Workload> workloads() {
        int n = 1 << 14;
        int side = 64;
        return List.of(
                small(
                        "saxpy",
                        Grid.of(n).inGroupsOf(256),
                        within(1e-6, FLOAT, 2),
                        in ->
                                List.of(
                                        in.value(0.5f),
                                        in.randomFloats(n, 0, 1),
                                        in.randomFloats(n, 0, 1))),
                small(
                        "sgemm",
                        Grid.of(side, side).inGroupsOf(16, 16),
                        within(1e-4, FLOAT, 3),
                        in ->
                                List.of(
                                        in.value(side),
                                        in.randomFloats(side * side, -1, 1),
                                        in.randomFloats(side * side, -1, 1),
                                        in.zeros(side * side))),
                small(
                        "reduce",
                        Grid.of(n).inGroupsOf(256),
                        within(1e-6, FLOAT, 1),
                        in ->
                                List.of(
                                        in.randomFloats(n, 0, 1),
                                        in.zeros(n / 256),
                                        in.localFloats(256),
                                        in.value(n))),
                small(
                        "mandelbrot",
                        Grid.of(side, side).inGroupsOf(16, 16),
                        within(0, INT, 0).exceptFor(0.005),
                        in ->
                                List.of(
                                        in.zeros(side * side),
                                        in.value(side),
                                        in.value(-2.1f),
                                        in.value(-1.5f),
                                        in.value(3f / side),
                                        in.value(256))),
                small(
                        "sha256",
                        Grid.of(256).inGroupsOf(64),
                        within(0, UINT, 1),
                        in -> List.of(in.randomWords(16 * 256), in.zeros(8 * 256))),
                small(
                        "black_scholes",
                        Grid.of(n).inGroupsOf(256),
                        within(1e-4, FLOAT, 0, 1),
                        in ->
                                List.of(
                                        in.zeros(n),
                                        in.zeros(n),
                                        in.randomFloats(n, 5, 30),
                                        in.randomFloats(n, 1, 100),
                                        in.randomFloats(n, 0.25f, 10),
                                        in.value(0.02f),
                                        in.value(0.3f))),
                small(
                        "blur",
                        Grid.of(side, side).inGroupsOf(16, 16),
                        within(1, UCHAR, 1),
                        in ->
                                List.of(
                                        in.byteImage(side),
                                        in.blankByteImage(side),
                                        in.gaussian(2),
                                        in.value(2))));
    }

    private static Workload small(
            String name,
            Grid grid,
            Agreement agreement,
            Function<Inputs, List<Argument>> arguments) {
        return Workload.of("debug", name, grid, agreement, arguments);
    }
}
