package dev.quern.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.quern.cli.host.HostException;
import dev.quern.fuzz.Judge.Fault;
import dev.quern.fuzz.Judge.Results;
import dev.quern.fuzz.kernel.KernelGenerator;
import dev.quern.fuzz.kernel.Sample;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;

/** The program behind {@code scripts/fuzz kernels}. */
@Command(
        name = "scripts/fuzz kernels",
        description = "Runs generated kernels on devices, and compares the results with debug's.")
public final class DifferentialCommand implements Callable<Integer> {
    /** A worker's lines that start so are for its parent, and go on with a seed. */
    private static final String RUNNING = "#running ";

    private static final String AGREED = "#agreed ";
    private static final String FAILED = "#failed ";
    private static final int PROGRESS_STEP = 100;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int HUNG = 124;

    @Option(names = "--from", paramLabel = "SEED", description = "The first seed (0).")
    private long from;

    @Option(names = "--count", paramLabel = "N", description = "How many kernels (20,000).")
    private long count = 20_000;

    @Option(
            names = "--device",
            paramLabel = "NAME",
            description = "A device, cpu-by-turns, pocl or intel. Repeatable (cpu and vulkan).")
    private List<String> devices = List.of("cpu", "vulkan");

    @Option(names = "--out", paramLabel = "FOLDER", description = "Where failing kernels go.")
    private Path folder = Path.of(".cache/fuzz/kernels");

    @Option(names = "--no-shrink", description = "Keep failing kernels as they are.")
    private boolean noShrink;

    @Option(names = "--show", description = "Print each kernel, and run nothing.")
    private boolean show;

    @Option(names = "--worker", hidden = true)
    private boolean isWorker;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private long agreed;
    private long failed;

    public static void main(String[] args) {
        System.exit(new CommandLine(new DifferentialCommand()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (show) {
            for (long i = 0; i < count; i++)
                System.out.println(KernelGenerator.generate(from + i).source());
            return 0;
        }
        try (var judge = new Judge()) {
            if (isWorker) {
                for (long i = 0; i < count; i++) work(judge, from + i);
                return 0;
            }
            for (long next = from; next < from + count; ) next = supervise(judge, next);
        }
        System.out.println(tally(from + count));
        return failed == 0 ? 0 : 1;
    }

    private String tally(long next) {
        return "seeds %d to %d: %d agreed, %d failed".formatted(from, next - 1, agreed, failed);
    }

    /** Runs a worker from a seed on, and gives the first seed that it did not get to. */
    private long supervise(Judge judge, long first) throws IOException, InterruptedException {
        Process worker = startWorker(first);
        String[] running = {};
        try (BufferedReader lines = worker.inputReader(UTF_8)) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.startsWith(RUNNING)) running = line.split(" ", 3);
                else if (line.startsWith(FAILED)) failed++;
                else if (!line.startsWith(AGREED)) System.out.println(line);
                else if (++agreed % PROGRESS_STEP == 0) {
                    System.out.println(tally(Long.parseLong(running[1]) + 1));
                }
            }
        }
        int status = worker.waitFor();
        if (status == 0) return from + count;
        if (running.length == 0) throw new IOException("the worker did not start");
        long seed = Long.parseLong(running[1]);
        Sample sample = KernelGenerator.generate(seed);
        failed++;
        save(
                seed,
                running[2],
                status == HUNG ? "it did not finish" : "the process died with status " + status,
                sample,
                judge.expected(sample));
        return seed + 1;
    }

    private Process startWorker(long first) throws IOException {
        var runtime = ManagementFactory.getRuntimeMXBean();
        var command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        command.addAll(runtime.getInputArguments());
        command.add("-XX:ErrorFile=" + Files.createDirectories(folder).resolve("crash-%p.log"));
        command.addAll(List.of("-cp", runtime.getClassPath(), getClass().getName(), "--worker"));
        command.addAll(
                List.of("--from=" + first, "--count=" + (from + count - first), "--out=" + folder));
        for (String device : devices) command.add("--device=" + device);
        if (noShrink) command.add("--no-shrink");
        Process worker =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Runtime.getRuntime().addShutdownHook(new Thread(worker::destroyForcibly));
        return worker;
    }

    private void work(Judge judge, long seed) throws IOException {
        Sample sample = KernelGenerator.generate(seed);
        List<String> lineup = Lineup.of(devices, seed, sample);
        if (lineup.isEmpty()) return;
        Results expected;
        try {
            expected = judge.expected(sample);
        } catch (HostException e) {
            save(seed, "debug", e.getMessage(), sample, new Results(Map.of(), List.of()));
            System.out.println(FAILED + seed);
            return;
        }
        for (String device : lineup) {
            System.out.println(RUNNING + seed + " " + device);
            Fault fault = checkOrDie(judge, sample, expected, device);
            if (fault == null) continue;
            if (!noShrink) sample = judge.shrink(sample, device, fault);
            expected = judge.expected(sample);
            fault = requireNonNullElse(judge.check(sample, expected, device), fault);
            save(seed, device, fault.detail(), sample, expected);
            System.out.println(FAILED + seed);
            return;
        }
        System.out.println(AGREED + seed);
    }

    /** Nothing can stop a native compiler that never returns, so then the worker ends itself. */
    private static @Nullable Fault checkOrDie(
            Judge judge, Sample sample, Results expected, String device) {
        var watchdog = new Timer(true);
        watchdog.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        Runtime.getRuntime().halt(HUNG);
                    }
                },
                PATIENCE.toMillis());
        try {
            return judge.check(sample, expected, device);
        } finally {
            watchdog.cancel();
        }
    }

    private void save(long seed, String device, String problem, Sample sample, Results expected)
            throws IOException {
        Path file = Files.createDirectories(folder).resolve("seed-" + seed + ".cl");
        Files.writeString(
                file, sample.testFile("On " + device + ": " + problem, expected.buffers()));
        System.out.println(file + ": " + device + ": " + problem.lines().findFirst().orElse(""));
    }
}
