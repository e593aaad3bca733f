package dev.quern.bench.scaling;

import com.sun.management.ThreadMXBean;

import dev.quern.builtin.library.Library;
import dev.quern.front.c.FrontEnd;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.pp.Preprocessor;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.transform.PassDriver;
import dev.quern.transform.pipeline.Pipeline;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;

/** The program behind {@code scripts/scaling}. */
@Command(
        name = "scripts/scaling",
        description =
                "Compiles programs of two sizes to optimised IR, and prints how much more the larger takes.")
public final class ScalingCommand implements Runnable {
    private static final int FACTOR = 10;

    @Parameters(paramLabel = "SHAPE", description = "Default: all of ${COMPLETION-CANDIDATES}.")
    private List<Shape> shapes = List.of(Shape.values());

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "The best of this many counts. Default: 3.")
    private int rounds = 3;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final Library library = new Library(Features.ALL);

    private record Cost(double frontMillis, double millis, double megabytes) {}

    public static void main(String[] args) {
        System.exit(
                new CommandLine(new ScalingCommand())
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .execute(args));
    }

    @Override
    public void run() {
        System.out.printf(
                "%-14s %8s %9s %9s %9s %8s %8s%n",
                "shape", "repeats", "front ms", "total ms", "MB made", "time x", "MB x");
        for (Shape shape : shapes) {
            // The larger goes first, so that it warms the JVM for both.
            Cost large = best(shape.program(FACTOR * shape.baseSize));
            Cost small = best(shape.program(shape.baseSize));
            System.out.printf(
                    Locale.ROOT,
                    "%-14s %8d %9.0f %9.0f %9.0f %8.1f %8.1f%n",
                    shape.name().toLowerCase(Locale.ROOT),
                    FACTOR * shape.baseSize,
                    large.frontMillis(),
                    large.millis(),
                    large.megabytes(),
                    large.millis() / small.millis(),
                    large.megabytes() / small.megabytes());
        }
    }

    private Cost best(String program) {
        Cost best = measure(program);
        for (int i = 1; i < rounds; i++) {
            Cost cost = measure(program);
            if (cost.millis() < best.millis()) best = cost;
        }
        return best;
    }

    /** Counts this thread's processor time, which other work on the machine disturbs least. */
    private Cost measure(String program) {
        long allocated = threads.getCurrentThreadAllocatedBytes();
        long start = threads.getCurrentThreadCpuTime();
        var diagnostics = new Diagnostics();
        Preprocessed text =
                Preprocessor.run(
                        List.of(Source.of("shape", program)),
                        BuildOptions.NONE,
                        Features.ALL,
                        IncludeResolver.none(),
                        diagnostics);
        Module module = FrontEnd.compile(text, BuildOptions.NONE, Features.ALL, null, diagnostics);
        long lowered = threads.getCurrentThreadCpuTime();
        var driver = new PassDriver();
        driver.run(Pipeline.beforeLinking(library), module);
        library.link(module);
        driver.run(Pipeline.afterLinking(), module);
        return new Cost(
                (lowered - start) / 1e6,
                (threads.getCurrentThreadCpuTime() - start) / 1e6,
                (threads.getCurrentThreadAllocatedBytes() - allocated) / 1e6);
    }
}
