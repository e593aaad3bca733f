package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.host.Timing;
import dev.quern.cli.profile.Report;
import dev.quern.cli.profile.ReportPage;
import dev.quern.cli.profile.ReportText;
import dev.quern.cli.profile.Roofline;
import dev.quern.cli.profile.SourceProfile;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.cpu.Profiler;
import dev.quern.options.Flag;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.internal.Internals;
import dev.quern.runtime.spi.CodedException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

final class ProfileCommand extends ProgramCommand {
    /** These put a share within three points, 19 times in 20. */
    private static final long ENOUGH_SAMPLES = 1000;

    /** A launch that is mostly overhead might never give enough. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);

    private final LaunchLine line = new LaunchLine(syntax);
    private final Results.Options wanted = new Results.Options(syntax);
    private final Option repeat =
            syntax.value(
                    "--repeat", "N", "Sample N launches. Default: enough, or for two seconds.");
    private final Option json = syntax.flag("--json", "Print one JSON object with the profile.");
    private final Option html =
            syntax.value(
                    "--html",
                    "FILE",
                    "Also write a page with a roofline chart and each line's assembly.");

    ProfileCommand() {
        super(
                LaunchLine.OPERANDS,
                "Runs a kernel on cpu, and shows each line's share of the time and what limits it.\n"
                        + LaunchLine.FORMS);
    }

    @Override
    int run(Terminal terminal) throws IOException {
        int times = repeat.count(0);
        Path page = html.path();
        if (page != null) OutputFiles.requireWritable(page);
        Input input = line.input(options());
        try (Device device = line.open();
                Profiler profiler = attach(device)) {
            device.setPrintfOutput(json.isSet() ? terminal.err() : terminal.out());
            Kernel kernel = line.kernel(build(input, device, terminal));
            Bindings bindings = line.bind(kernel);
            Results results = wanted.of(bindings);
            Launch launch = line.launch(kernel, bindings);
            try {
                terminal.progress().set("running");
                var _ = launch.run();
                results.capture();
                device.setPrintfOutput(Writer.nullWriter());
                repeat(launch, profiler, times, terminal);
            } catch (LaunchException | ArgumentException e) {
                return launch.report(e, terminal);
            }
            results.save();
            terminal.progress().set("measuring this machine");
            Report report = reportOf(launch, profiler, input);
            if (page != null) write(report, page);
            print(report, launch, results, terminal);
            return Exit.SUCCESS;
        }
    }

    private static Profiler attach(Device device) {
        Profiler profiler;
        try {
            profiler = Profiler.attach(Internals.backend(device));
        } catch (CodedException e) {
            throw new DataException(String.valueOf(e.getMessage()));
        }
        if (profiler != null) return profiler;
        throw new UsageException(
                "only the cpu device can be profiled, not "
                        + device.info().name()
                        + "; quern run --repeat N times a kernel on any device");
    }

    /** Remarks are kept for the report, and so only warnings are printed. */
    private static Program build(Input input, Device device, Terminal terminal) {
        Program program =
                device.build(
                        input.sources(),
                        input.options().with(Flag.REMARKS),
                        IncludeResolver.files());
        terminal.report(program.diagnostics().stream().filter(each -> !isRemark(each)).toList());
        return program;
    }

    private static boolean isRemark(Diagnostic diagnostic) {
        return diagnostic.severity() == Diagnostic.Severity.REMARK;
    }

    /** Makes the launch that counts the work, and samples others up to {@code times}, if not 0. */
    private static void repeat(Launch launch, Profiler profiler, int times, Terminal terminal) {
        long end = System.nanoTime() + PATIENCE.minus(profiler.times().getFirst()).toNanos();
        terminal.progress().set("counting its work");
        long start = System.nanoTime();
        var _ = launch.run();
        end += System.nanoTime() - start;
        terminal.progress().set("sampling");
        for (int i = 1; i < times; i++) {
            var _ = launch.run();
        }
        while (times == 0 && profiler.samples() < ENOUGH_SAMPLES && System.nanoTime() - end < 0) {
            long look = System.nanoTime() + BETWEEN_LOOKS.toNanos();
            do {
                var _ = launch.run();
            } while (System.nanoTime() - look < 0);
        }
        profiler.pause();
    }

    private static Report reportOf(Launch launch, Profiler profiler, Input input) {
        Program program = launch.kernel().program();
        List<Diagnostic> remarks =
                program.diagnostics().stream().filter(ProfileCommand::isRemark).toList();
        List<Duration> times = profiler.times();
        Timing timing = Timing.of(times);
        return new Report(
                launch.kernel().name(),
                program.device().info().description(),
                times.size(),
                timing,
                new SourceProfile(profiler.instructions(), remarks, input.sources()),
                Roofline.measure(profiler, timing.min() / 1e3));
    }

    private static void write(Report report, Path page) throws IOException {
        try (var files = new OutputFiles()) {
            files.add(
                    page, out -> out.write(ReportPage.of(report).getBytes(StandardCharsets.UTF_8)));
            files.commit();
        }
    }

    private void print(Report report, Launch launch, Results results, Terminal terminal) {
        if (json.isSet()) {
            Map<String, Object> fields = launch.toJson();
            fields.putAll(report.toJson());
            fields.put("values", results.toJson());
            terminal.printJson(fields);
            return;
        }
        results.print(terminal.out());
        terminal.out().print(ReportText.of(report));
    }
}
