package dev.quern.bench.compile;

import dev.quern.bench.peer.ScratchFolder;
import dev.quern.source.BuildException;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** The program behind {@code scripts/bench-compile}. It exits with 1 if a compiler fails. */
@Command(
        name = "scripts/bench-compile",
        description = {
            "Times Quern's compiler and its rivals. A ratio is Quern's time over the fastest rival's.",
            "  warm     darktable to Vulkan SPIR-V in a warm JVM, against clang-19 -O2",
            "  hashcat  the hashcat set, one process each in a 2 GB heap, against clang",
            "  rebuild  a small kernel with new -D values, built and launched, against peers",
            "  process  quern compile on darktable, whole process, against ocloc",
            "  first    quern run of saxpy, whole process with nothing cached, against PoCL"
        })
public final class CompileBench implements Callable<Integer> {
    private enum Row {
        WARM,
        HASHCAT,
        REBUILD,
        PROCESS,
        FIRST
    }

    @Parameters(paramLabel = "ROW", description = "Default: all.")
    private List<Row> rows = List.of(Row.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Timed turns for each. Default: 3.")
    private int rounds = 3;

    @Option(names = "--sample", paramLabel = "N", description = "Take only N programs from a set.")
    private int sample = Integer.MAX_VALUE;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(
                new CommandLine(new CompileBench())
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .execute(args));
    }

    @Override
    public Integer call() throws IOException {
        if (rounds < 1 || sample < 1) {
            System.err.println("error: --rounds and --sample must be at least 1");
            return 2;
        }
        int status = 0;
        System.out.println("         ratio  times");
        for (Row row : rows) {
            System.out.printf("%-9s", row.name().toLowerCase(Locale.ROOT));
            try (var scratch = new ScratchFolder()) {
                System.out.println(run(row, new Races(scratch, rounds, sample)));
            } catch (AssertionError | BuildException e) {
                System.out.println("FAILED: " + e.getMessage());
                status = 1;
            }
        }
        return status;
    }

    private static Race run(Row row, Races races) throws IOException {
        return switch (row) {
            case WARM -> races.warm();
            case HASHCAT -> races.hashcat();
            case REBUILD -> races.rebuild();
            case PROCESS -> races.process();
            case FIRST -> races.firstResult();
        };
    }
}
