package dev.quern.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.host.Timing;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The program behind {@code scripts/bench --glsl [NAME...]}: the {@code vulkan} device, without and
 * with its checks, beside the same kernels in GLSL, on one driver. It exits with 1 if a result
 * differs.
 */
public final class GlslCommand {
    private static final int ROUNDS = 9;
    private static final List<String> HOSTS =
            List.of(GlslHost.NAME, Worker.VULKAN_UNCHECKED, Worker.VULKAN);

    private GlslCommand() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        var out = new PrintWriter(System.out, true, UTF_8);
        List<Workload> twins = Workloads.all().stream().filter(GlslHost::hasTwin).toList();
        List<String> known = twins.stream().map(Workload::name).toList();
        List<String> names = args.length == 0 ? known : List.of(args);
        if (!known.containsAll(names)) {
            System.err.println(
                    "error: the workloads with a GLSL twin are " + String.join(", ", known));
            System.exit(2);
        }
        var differences = new ArrayList<String>();
        var timings = new LinkedHashMap<Workload, List<Timing>>();
        for (Workload workload : twins) {
            if (!names.contains(workload.name())) continue;
            try (var contest = new Contest(workload)) {
                contest.start(HOSTS);
                for (String text : contest.disagreements())
                    differences.add("DIFFERENT " + workload.name() + ": " + text);
                contest.warmUpShortLaunches();
                timings.put(workload, contest.time(ROUNDS));
            }
        }
        for (int host = 1; host < HOSTS.size(); host++) print(out, timings, host);
        out.println(differences.isEmpty() ? "All results agree." : String.join("\n", differences));
        System.exit(differences.isEmpty() ? 0 : 1);
    }

    private static void print(PrintWriter out, Map<Workload, List<Timing>> timings, int host) {
        var report = new Report(out, List.of(HOSTS.get(host), GlslHost.NAME));
        report.printHeader();
        timings.forEach(
                (workload, all) -> report.add(workload, List.of(all.get(host), all.getFirst())));
        report.printMeans();
        out.println();
    }
}
