package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Timing;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

@Command(
        name = "run",
        customSynopsis = "quern run FILE... [OPTIONS] NAME=VALUE...",
        description = {
            "Builds a kernel and runs it. Each parameter takes a NAME=VALUE:",
            "  scalar, vector, struct   2.5   1,2,3,4   '{1,2.5}'",
            "  buffer                   x.npy   '[1,2,3]'   zeros:N   random:N   null",
            "  local pointer            local:N",
            "  image                    photo.png   x.npy   zeros:WxH   zeros:WxH,r,unorm_int8",
            "  sampler                  nearest,clamp   linear,repeat,normalized",
            ""
        })
final class RunCommand extends ProgramCommand {
    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    @Option(names = "--kernel", paramLabel = "NAME", description = "Needed if there are several.")
    private @Nullable String kernelName;

    @Option(
            names = "--global",
            paramLabel = "X[,Y[,Z]]",
            description = "The work-items. Default: the first image's size, or buffer's length.")
    private @Nullable String global;

    @Option(names = "--local", paramLabel = "X[,Y[,Z]]", description = "The size of a work-group.")
    private @Nullable String local;

    @Option(names = "--offset", paramLabel = "X[,Y[,Z]]", description = "The first global id.")
    private @Nullable String offset;

    @Option(
            names = "--print",
            paramLabel = "NAME",
            split = ",",
            description = "Print an argument afterwards.")
    private List<String> printed = new ArrayList<>();

    @Option(
            names = "--save",
            paramLabel = "NAME=FILE",
            description = "Save an argument afterwards, as .npy or .png.")
    private List<String> saved = new ArrayList<>();

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description = "Launch N times and report the time. Results are the first launch's.")
    private @Nullable Integer repeat;

    @Option(names = "--json", description = "Print one JSON object with times and results.")
    private boolean json;

    @Mixin private DeviceChoice choice = new DeviceChoice();

    @Override
    int run(Terminal terminal) throws IOException {
        if (repeat != null && repeat < 1) throw new UsageException("--repeat must be at least 1");
        var files = new ArrayList<Path>();
        var texts = new LinkedHashMap<String, String>();
        for (String word : words) sort(word, files, texts);
        Input input = Input.read(files, options());
        try (Device device = choice.open()) {
            device.setPrintfOutput(json ? terminal.err() : terminal.out());
            run(input, texts, device, terminal);
        }
        return Exit.SUCCESS;
    }

    /** A word is an argument if it starts with an identifier and '=', and otherwise a file. */
    private static void sort(String word, List<Path> files, Map<String, String> texts) {
        String name = word.substring(0, Math.max(0, word.indexOf('=')));
        if (name.isEmpty() || !name.chars().allMatch(Character::isJavaIdentifierPart)) {
            files.add(Path.of(word));
        } else if (texts.put(name, word.substring(name.length() + 1)) != null) {
            throw new UsageException(
                    "'"
                            + name
                            + "' is given twice; a value in braces needs quotes, or the shell splits it");
        }
    }

    private void run(Input input, Map<String, String> texts, Device device, Terminal terminal)
            throws IOException {
        long start = System.nanoTime();
        Kernel kernel = choice.configure(choose(input.build(device, terminal)));
        Duration build = since(start);

        var bindings = new Bindings(kernel, texts, device);
        var results = new Results(bindings, printed, saved);
        Range range = range(bindings);

        start = System.nanoTime();
        kernel.prepare(range, bindings.values());
        build = build.plus(since(start));

        var launches = new ArrayList<>(List.of(launch(kernel, range, bindings.values())));
        results.capture();
        device.setPrintfOutput(Writer.nullWriter());
        try {
            while (repeat != null && launches.size() < repeat)
                launches.add(launch(kernel, range, bindings.values()));
        } catch (LaunchException e) {
            terminal.err()
                    .println(
                            "note: launch "
                                    + (launches.size() + 1)
                                    + " failed; it ran on what the earlier ones left");
            throw e;
        }
        results.save();
        report(kernel, build, launches, results, terminal);
    }

    private Kernel choose(Program program) {
        List<String> names = program.kernels().stream().map(Kernel::name).toList();
        if (names.isEmpty()) throw new DataException("the program has no kernel");
        if (kernelName == null && names.size() > 1) {
            throw new UsageException("choose a kernel with --kernel: " + String.join(", ", names));
        }
        String name = kernelName == null ? names.getFirst() : kernelName;
        if (!names.contains(name)) throw UsageException.unknown("kernel", name, names);
        return program.kernel(name);
    }

    private Range range(Bindings bindings) {
        List<Long> extent = global == null ? bindings.defaultExtent() : sizes("--global", global);
        try {
            return new Grid(extent, sizes("--local", local), sizes("--offset", offset)).toRange();
        } catch (ArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private static List<Long> sizes(String option, @Nullable String text) {
        if (text == null) return List.of();
        var sizes = new ArrayList<Long>();
        try {
            for (String size : text.split(",", -1))
                sizes.add(Numbers.parseCount(size.strip(), Long.MAX_VALUE));
        } catch (DataException e) {
            throw new UsageException(option + " takes X[,Y[,Z]]: " + e.getMessage());
        }
        return sizes;
    }

    private static Duration launch(Kernel kernel, Range range, @Nullable Object[] arguments) {
        long start = System.nanoTime();
        kernel.run(range, arguments);
        return since(start);
    }

    private static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private void report(
            Kernel kernel,
            Duration build,
            List<Duration> launches,
            Results results,
            Terminal terminal) {
        Timing timing = Timing.of(launches);
        if (json) {
            var fields = new LinkedHashMap<String, Object>();
            fields.put("device", kernel.program().device().info().name());
            fields.put("kernel", kernel.name());
            fields.put("launches", launches.size());
            fields.put("build_ms", Timing.millis(build));
            fields.put("min_ms", timing.min());
            fields.put("median_ms", timing.median());
            fields.put("values", results.toJson());
            terminal.printJson(fields);
            return;
        }
        results.print(terminal.out());
        if (repeat == null) return;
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
