package dev.quern.bench.driver;

import dev.quern.bench.peer.Peer;
import dev.quern.bench.peer.ScratchFolder;
import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** The program behind {@code scripts/bench --driver}. The C program checks its own results. */
@Command(
        name = "scripts/bench --driver",
        description =
                "Runs one C program on Quern's OpenCL driver, PoCL and Intel's runtime. A ratio is"
                        + " Quern's figure over the better peer's.")
public final class DriverBench implements Callable<Integer> {
    @Parameters(paramLabel = "MEASURE", description = "As in the first column. Default: all.")
    private List<String> measures = List.of();

    @Option(names = "--rounds", paramLabel = "N", description = "Processes for each. Default: 3.")
    private int rounds = 3;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new DriverBench()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        List<String> known = Row.all().stream().map(Row::measure).distinct().toList();
        if (rounds < 1 || !known.containsAll(measures)) {
            System.err.println("error: --rounds is at least 1, and the measures are " + known);
            return 2;
        }
        String quern = Tool.of(Checkout.ROOT.resolve("quern"), "driver", "path").run().output();
        List<Path> vendors =
                List.of(Path.of(quern.strip()), Peer.POCL.vendors(), Peer.INTEL.vendors());
        try (var scratch = new ScratchFolder()) {
            compileHost(scratch.resolve("host"));
            // This unpacks Quern's LLVM, and brings every library into the page cache.
            for (Path each : vendors) host(scratch, each, "first").run().output();
            System.out.println(Row.HEADER);
            for (String measure : measures.isEmpty() ? known : measures) {
                List<Figures> figures = measure(scratch, vendors, measure);
                for (Row row : Row.all()) {
                    if (row.measure().equals(measure)) System.out.println(row.text(figures));
                }
            }
        }
        return 0;
    }

    static void compileHost(Path program) throws IOException {
        try (InputStream source =
                Objects.requireNonNull(DriverBench.class.getResourceAsStream("host.c"))) {
            var flags = List.of("-O2", "-Wall", "-Wextra", "-Werror");
            Tool.of("cc", flags, "-o", program, "-xc", "-", "-lOpenCL")
                    .input(source.readAllBytes())
                    .run()
                    .output();
        }
    }

    /** Implementations take turns, so that drift in the machine's speed touches all alike. */
    private List<Figures> measure(ScratchFolder scratch, List<Path> vendors, String measure)
            throws IOException {
        List<Figures> figures = vendors.stream().map(_ -> new Figures()).toList();
        boolean isCold = measure.equals(Row.COLD);
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < vendors.size(); i++) {
                if (isCold) scratch.forgetKernels();
                else host(scratch, vendors.get(i), "first").run().output();
                Tool host = host(scratch, vendors.get(i), isCold ? "first" : measure);
                long start = System.nanoTime();
                figures.get(i).add(host.run().output(), start);
            }
        }
        return figures;
    }

    private static Tool host(ScratchFolder scratch, Path vendors, String measure) {
        return Tool.of(scratch.resolve("host"), measure)
                .environment(scratch.caches())
                .environment(Map.of("OCL_ICD_VENDORS", vendors.toString()));
    }
}
