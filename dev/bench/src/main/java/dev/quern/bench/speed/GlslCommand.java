package dev.quern.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * The program behind {@code scripts/bench --glsl [NAME...]}: the {@code vulkan} device beside the
 * same kernels in GLSL, on one driver. It exits with 1 if a result differs.
 */
public final class GlslCommand {
    private static final int ROUNDS = 9;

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
        List<String> hosts = List.of(Worker.VULKAN, GlslHost.NAME);
        var report = new Report(out, hosts);
        report.printHeader();
        var differences = new ArrayList<String>();
        for (Workload workload : twins) {
            if (!names.contains(workload.name())) continue;
            try (var contest = new Contest(workload)) {
                contest.start(hosts);
                for (String text : contest.disagreements())
                    differences.add("DIFFERENT " + workload.name() + ": " + text);
                report.add(workload, contest.time(ROUNDS));
            }
        }
        out.println(differences.isEmpty() ? "All results agree." : String.join("\n", differences));
        System.exit(differences.isEmpty() ? 0 : 1);
    }
}
