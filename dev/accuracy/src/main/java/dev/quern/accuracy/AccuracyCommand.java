package dev.quern.accuracy;

import dev.quern.cli.accuracy.Configuration;
import dev.quern.cli.accuracy.Definition;
import dev.quern.cli.accuracy.Definitions;
import dev.quern.cli.accuracy.Measurement;
import dev.quern.cli.accuracy.Precision;
import dev.quern.cli.accuracy.Probe;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The program behind {@code scripts/accuracy}. */
@Command(
        name = "scripts/accuracy",
        sortOptions = false,
        description = "Measures the worst error of math builtins, and prints a table in ulps.")
public final class AccuracyCommand implements Callable<Integer> {
    private static final int ALL_HALVES = 1 << 16;

    @Parameters(paramLabel = "FUNCTION", description = "Default: all of them.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description = "Default: cpu. vulkan:degrade=true is as poor as Vulkan allows.")
    private String deviceName = "cpu";

    @Option(
            names = "--precision",
            paramLabel = "P",
            split = ",",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Precision> precisions = List.of(Precision.values());

    @Option(
            names = "--configuration",
            paramLabel = "C",
            split = ",",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Configuration> configurations = List.of(Configuration.values());

    @Option(names = "--samples", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int samples = 100_000;

    @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Option(names = "--sweep", description = "Try all 2^32 floats, on functions of one argument.")
    private boolean sweep;

    @Option(names = "--verbose", description = "Show each worst call, not only those that fail.")
    private boolean verbose;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final CommandLine commandLine = new CommandLine(this);

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new AccuracyCommand().commandLine;
    }

    @Override
    public Integer call() {
        List<Definition> definitions = definitions();
        var table = new Table(sweep ? List.of(Precision.FLOAT) : precisions);
        for (Configuration configuration : configurations) {
            try (Device device = configuration.open(deviceName)) {
                for (Definition definition : definitions) {
                    if (definition.isBoundedOn(device))
                        measure(device, configuration, definition, table);
                }
            } catch (DeviceException | ArgumentException e) {
                commandLine.getErr().println("error: " + e.getMessage());
                return CommandLine.ExitCode.USAGE;
            }
        }
        PrintWriter out = commandLine.getOut();
        out.print(table.toMarkdown());
        out.flush();
        return table.isWithinBounds() ? 0 : 1;
    }

    private List<Definition> definitions() {
        if (samples < 0) throw usage("--samples cannot be negative");
        if (sweep && names.isEmpty()) throw usage("--sweep takes minutes a function: name some");
        var known = new Definitions();
        if (names.isEmpty()) return List.copyOf(known.all());
        var chosen = new ArrayList<Definition>();
        for (String name : names) {
            if (!known.has(name)) throw usage("'" + name + "' is not a function that is measured");
            Definition definition = known.named(name);
            if (sweep && (definition.signature().arity > 1 || definition.isNative())) {
                throw usage("--sweep needs one argument and a bound, unlike '" + name + "'");
            }
            chosen.add(definition);
        }
        return chosen;
    }

    private ParameterException usage(String message) {
        return new ParameterException(commandLine, message);
    }

    private void measure(
            Device device, Configuration configuration, Definition definition, Table table) {
        for (Precision precision : table.precisions()) {
            if (!configuration.covers(definition, precision)) continue;
            boolean few = precision == Precision.HALF && samples >= ALL_HALVES;
            boolean all = (sweep || few) && definition.signature().arity == 1;
            try (var probe = new Probe(device, definition, precision)) {
                Measurement measurement = all ? probe.sweep() : probe.sample(samples, seed);
                table.add(configuration, measurement);
                if (verbose || !measurement.isWithinBound()) {
                    String verdict = measurement.isWithinBound() ? "ok   " : "FAIL ";
                    commandLine.getErr().println(verdict + configuration + " " + measurement);
                }
            }
        }
    }
}
