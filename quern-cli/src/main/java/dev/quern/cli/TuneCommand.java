package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.cli.tune.Combination;
import dev.quern.cli.tune.Comparison;
import dev.quern.cli.tune.Report;
import dev.quern.cli.tune.Sizes;
import dev.quern.cli.tune.Space;
import dev.quern.cli.tune.Trial;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.runtime.internal.Internals;
import dev.quern.source.IncludeResolver;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

final class TuneCommand extends ProgramCommand {
    private static final Duration USUAL_BUDGET = Duration.ofSeconds(60);

    private final LaunchLine line = new LaunchLine(syntax);
    private final Option seconds =
            syntax.value("--seconds", "N", "The time for it all. Default: 60.");
    private final Option tolerance =
            syntax.value(
                    "--tolerance",
                    "FRACTION",
                    "How far floats may differ from the first's. Default: 1e-4 (half 1e-2, double 1e-10).");
    private final Option ignored =
            syntax.value("--ignore", "NAME", "Do not compare this argument.");
    private final Option repeat =
            syntax.value("--repeat", "N", "Launch each leader N times at the end.");
    private final Results.Options wanted = new Results.Options(syntax);
    private final Option json = syntax.flag("--json", "Print one JSON object with every trial.");

    /** Ctrl-C reports on another thread, and nothing may follow the report. */
    private boolean hasReported;

    TuneCommand() {
        super(
                LaunchLine.OPERANDS,
                """
                Finds the fastest combination of macros and local size whose result is that of the first.
                  macros       -DTILE=16,8,32   -DUNROLL=1..8   -DFAST=unset,1
                  local sizes  --local auto,64,128   --local 8x8,32x4   --local TILE,TILE
                --global, --local and local:N take formulas of macros, integer arguments and
                local0 to local2, with + - * / % ( ) min max, and up(A,B), a multiple of B:
                  --global 'up(n/WORK,local0)'   'tile=local:TILE*TILE'
                """
                        + LaunchLine.FORMS);
    }

    @Override
    int run(Terminal terminal) throws IOException {
        Duration budget = seconds.isSet() ? seconds.seconds() : USUAL_BUDGET;
        int rounds = repeat.count(0);
        Comparison comparison = comparison();
        Input input = line.input(options());
        try (Device device = line.open()) {
            device.setPrintfOutput(Writer.nullWriter());
            Space space = space(input, device);
            var arguments = new TunedArguments(comparison, ignored.items());
            var tuner = new Tuner(space, line, input, device, arguments, wanted, budget, terminal);
            var onCtrlC =
                    new Thread(() -> {
                        terminal.progress().end();
                        report(tuner.report(), device, null, true, terminal);
                    });
            Runtime.getRuntime().addShutdownHook(onCtrlC);
            try {
                terminal.err()
                        .println(
                                "Results are compared with the first's: "
                                        + comparison.describe()
                                        + ".");
                tuner.search(trial -> show(trial, tuner.report(), terminal));
                tuner.timeLeaders(rounds);
                return finish(tuner, arguments, device, terminal);
            } catch (Tuner.Unsteady e) {
                throw new DataException(
                        "the first combination gave two results on the same input: "
                                + e.getMessage()
                                + "\n--device debug finds races. If this is as meant, give --ignore NAME or --tolerance FRACTION.");
            } finally {
                removeHook(onCtrlC);
            }
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // It is running.
        }
    }

    private Comparison comparison() {
        if (!tolerance.isSet()) return new Comparison(null);
        return new Comparison(tolerance.text("").matches("0+(\\.0*)?") ? 0 : tolerance.positive());
    }

    private Space space(Input input, Device device) {
        var macros = new Space(options());
        Space space =
                macros.withLocals(
                        line.local.texts(), () -> dimensions(input, device, macros.first()));
        if (space.size() > 1) return space;
        throw new UsageException(
                "there is nothing to tune; give a list, such as -DTILE=16,8,32 or --local 8x8,16x16");
    }

    private int dimensions(Input input, Device device, Combination first) {
        String global = line.global.text();
        if (global != null) return Sizes.dimensions(global);
        try (Program program =
                device.build(input.sources(), first.options(), IncludeResolver.files())) {
            return Internals.footprint(line.kernel(program)).dimensions();
        }
    }

    private synchronized void show(Trial trial, Report report, Terminal terminal) {
        if (hasReported) return;
        terminal.err()
                .printf(
                        Locale.ROOT,
                        "[%d/%d] %s  %s%n",
                        report.trials().size(),
                        report.space().size(),
                        trial.combination().label(),
                        trial.outcome());
    }

    private int finish(Tuner tuner, TunedArguments arguments, Device device, Terminal terminal)
            throws IOException {
        Report report = tuner.report();
        List<Trial.Timed> standing = report.standing();
        if (standing.isEmpty()) {
            report(report, device, null, false, terminal);
            terminal.err().println("No combination ran. The first failed thus:");
            return Failures.report(Objects.requireNonNull(tuner.firstFailure()), terminal);
        }
        if (report.trials().getFirst() instanceof Trial.Dropped)
            terminal.err()
                    .println(
                            "note: the first combination was dropped, so the first that ran stands in for it");
        if (!arguments.hasEvidence())
            terminal.err()
                    .println(
                            "warning: no launch changed an argument that is compared, so a wrong result could not show");
        Results results = tuner.resultsOf(standing.getFirst());
        results.save();
        report(report, device, results, false, terminal);
        return Exit.SUCCESS;
    }

    private synchronized void report(
            Report report,
            Device device,
            @Nullable Results results,
            boolean wasInterrupted,
            Terminal terminal) {
        if (hasReported) return;
        hasReported = true;
        if (json.isSet()) {
            var fields = new LinkedHashMap<String, Object>();
            fields.put("device", device.info().name());
            fields.putAll(report.toJson(wasInterrupted));
            if (results != null) fields.put("values", results.toJson());
            terminal.printJson(fields);
        } else {
            if (results != null) results.print(terminal.out());
            report.print(terminal.out(), wasInterrupted);
        }
        terminal.out().flush();
    }
}
