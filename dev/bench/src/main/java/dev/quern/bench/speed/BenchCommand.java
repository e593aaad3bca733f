package dev.quern.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bench.peer.Peer;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The program behind {@code scripts/bench}. It exits with 1 if a result differs or a run fails. */
@Command(
        name = "scripts/bench",
        sortOptions = false,
        description = "Runs the same kernels on Quern's cpu device and on its peers.")
public final class BenchCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "Workloads or groups. Default: all.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "PEER",
            description = "Default: pocl,intel.")
    private List<Peer> peers = List.of(Peer.values());

    @Option(names = "--alone", description = "Run Quern without the peers.")
    private boolean alone;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Timed turns for each; 0 only compares results. Default: 7.")
    private int rounds = 7;

    @Option(names = "--isa", paramLabel = "SET", description = "Hold all to avx2. Default: host.")
    private InstructionSet isa = InstructionSet.HOST;

    @Option(names = "--no-bounds-checks", description = "Run Quern without bounds checks.")
    private boolean unchecked;

    @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the ratios as SVG.")
    private @Nullable Path chart;

    @Option(names = "--list", description = "List the workloads.")
    private boolean list;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final PrintWriter out = new PrintWriter(System.out, true, UTF_8);

    public static void main(String[] args) {
        var command = new CommandLine(new BenchCommand()).setCaseInsensitiveEnumValuesAllowed(true);
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (String name : names) {
            if (Workloads.all().stream().anyMatch(workload -> matches(workload, name))) continue;
            System.err.println("error: no workload or group is named '" + name + "'; see --list");
            return 2;
        }
        List<Workload> chosen = Workloads.all().stream().filter(this::isChosen).toList();
        if (list) {
            for (Workload workload : chosen) out.println(workload.group() + "/" + workload.name());
            return 0;
        }
        var report = new Report(out, hosts());
        if (rounds > 0) report.printHeader();
        boolean sound = true;
        for (Workload workload : chosen) sound &= run(workload, report);
        report.printMeans();
        if (chart != null) Files.writeString(chart, report.chart());
        if (sound && !alone) out.println("All results agree.");
        return sound ? 0 : 1;
    }

    private boolean isChosen(Workload workload) {
        return names.isEmpty() || names.stream().anyMatch(name -> matches(workload, name));
    }

    private static boolean matches(Workload workload, String name) {
        return List.of(workload.group(), workload.name(), workload.group() + "/" + workload.name())
                .contains(name);
    }

    private List<String> hosts() {
        var hosts = new ArrayList<>(List.of(unchecked ? Worker.QUERN_UNCHECKED : Worker.QUERN));
        if (!alone) hosts.addAll(peers.stream().distinct().map(Peer::label).toList());
        return hosts;
    }

    private boolean run(Workload workload, Report report) throws InterruptedException {
        try (var contest = new Contest(workload, isa)) {
            contest.start(hosts());
            List<String> disagreements = contest.disagreements();
            if (rounds > 0) report.add(workload, contest.time(rounds));
            for (String text : disagreements)
                out.println("DIFFERENT " + workload.name() + ": " + text);
            return disagreements.isEmpty();
        } catch (IOException e) {
            out.println("FAILED " + workload.name() + ": " + e.getMessage());
            return false;
        }
    }
}
