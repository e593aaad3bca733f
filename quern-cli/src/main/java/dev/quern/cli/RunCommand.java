package dev.quern.cli;

import dev.quern.cli.host.Timing;
import dev.quern.cli.syntax.Option;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

final class RunCommand extends ProgramCommand {
    private final LaunchLine line = new LaunchLine(syntax);
    private final Results.Options wanted = new Results.Options(syntax);
    private final Option repeat =
            syntax.value(
                    "--repeat",
                    "N",
                    "Launch N times and report the time. Results are the first launch's.");
    private final Option json =
            syntax.flag("--json", "Print one JSON object with times and results.");

    RunCommand() {
        super(LaunchLine.OPERANDS, "Builds a kernel and runs it. " + LaunchLine.FORMS);
    }

    @Override
    int run(Terminal terminal) throws IOException {
        int times = repeat.count(1);
        Input input = line.input(options());
        try (Device device = line.open()) {
            device.setPrintfOutput(json.isSet() ? terminal.err() : terminal.out());
            long start = System.nanoTime();
            Kernel kernel = line.kernel(input.build(device, terminal));
            Duration build = Duration.ofNanos(System.nanoTime() - start);

            Bindings bindings = line.bind(kernel);
            Results results = wanted.of(bindings);
            Launch launch = line.launch(kernel, bindings);
            try {
                measure(launch, results, times, build, terminal);
                return Exit.SUCCESS;
            } catch (LaunchException | ArgumentException e) {
                return launch.report(e, terminal);
            }
        }
    }

    private void measure(
            Launch launch, Results results, int times, Duration compilation, Terminal terminal)
            throws IOException {
        Duration build = compilation.plus(launch.prepare(terminal));
        terminal.progress().set("running");
        var launches = new ArrayList<>(List.of(launch.run()));
        results.capture();
        launch.kernel().program().device().setPrintfOutput(Writer.nullWriter());
        try {
            while (launches.size() < times) {
                terminal.progress().set("launch " + (launches.size() + 1) + " of " + times);
                launches.add(launch.run());
            }
        } catch (LaunchException e) {
            terminal.err()
                    .println(
                            "note: launch "
                                    + (launches.size() + 1)
                                    + " failed; it ran on what the earlier ones left");
            throw e;
        }
        results.save();
        report(launch, build, launches, results, terminal);
    }

    private void report(
            Launch launch,
            Duration build,
            List<Duration> launches,
            Results results,
            Terminal terminal) {
        Timing timing = Timing.of(launches);
        if (json.isSet()) {
            Map<String, Object> fields = launch.toJson();
            fields.put("launches", launches.size());
            fields.put("build_ms", Timing.millis(build));
            fields.put("min_ms", timing.min());
            fields.put("median_ms", timing.median());
            fields.put("values", results.toJson());
            terminal.printJson(fields);
            return;
        }
        results.print(terminal.out());
        if (!repeat.isSet()) return;
        terminal.out()
                .printf(
                        Locale.ROOT,
                        "build %.1f ms; launch: min %.3f ms, median %.3f ms of %d%n",
                        Timing.millis(build),
                        timing.min(),
                        timing.median(),
                        launches.size());
    }
}
