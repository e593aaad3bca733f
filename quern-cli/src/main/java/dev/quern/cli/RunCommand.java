package dev.quern.cli;

import dev.quern.analysis.Footprint;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Timing;
import dev.quern.cli.range.DefaultRange;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Finding;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.internal.Internals;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

final class RunCommand extends ProgramCommand {
    private static final String SIZES = "X[,Y[,Z]]";

    private final Option kernelName =
            syntax.value("--kernel", "NAME", "Needed if there are several.");
    private final Option global =
            syntax.value(
                    "--global",
                    SIZES,
                    "The work-items. Default: those that write all of the output, if that is clear.");
    private final Option local = syntax.value("--local", SIZES, "The size of a work-group.");
    private final Option offset = syntax.value("--offset", SIZES, "The first global id.");
    private final Option printed = syntax.value("--print", "NAME", "Print an argument afterwards.");
    private final Option saved =
            syntax.value(
                    "--save", "NAME=FILE", "Save an argument afterwards, as .npy, .png or .tif.");
    private final Option repeat =
            syntax.value(
                    "--repeat",
                    "N",
                    "Launch N times and report the time. Results are the first launch's.");
    private final Option json =
            syntax.flag("--json", "Print one JSON object with times and results.");
    private final DeviceChoice choice = new DeviceChoice(syntax);

    RunCommand() {
        super(
                "FILE... NAME=VALUE...",
                """
                Builds a kernel and runs it. Each parameter takes a NAME=VALUE:
                  scalar, vector, struct  2.5   1,2,3,4   '{1,2.5}'
                  buffer                  x.npy   photo.png   '[1,2,3]'   zeros:N   zeros:WxH   random:N   null
                  local pointer           local:N
                  image                   photo.png   x.npy   zeros:WxH   zeros:WxH,r,unorm_int8
                  sampler                 nearest,clamp   linear,repeat,normalized
                """);
    }

    @Override
    int run(Terminal terminal) throws IOException {
        int times = repeat.count(1);
        var files = new ArrayList<Path>();
        var texts = new LinkedHashMap<String, String>();
        for (String word : syntax.operands()) sort(word, files, texts);
        Input input = Input.read(files, options());
        try (Device device = choice.open()) {
            device.setPrintfOutput(json.isSet() ? terminal.err() : terminal.out());
            return run(input, texts, times, device, terminal);
        }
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

    private int run(
            Input input, Map<String, String> texts, int times, Device device, Terminal terminal)
            throws IOException {
        long start = System.nanoTime();
        Kernel kernel = choice.configure(choose(input.build(device, terminal)));
        if (device.findsBugs()) kernel = kernel.withBugChecks();
        Duration build = since(start);

        var bindings = new Bindings(kernel, texts, device);
        var results = new Results(bindings, printed.items(), saved.texts());
        if (global.isSet()) {
            measure(
                    kernel,
                    range(sizes(global), sizes(local), sizes(offset)),
                    bindings,
                    results,
                    times,
                    build,
                    terminal);
            return Exit.SUCCESS;
        }
        DefaultRange.Choice chosen = defaultRange(kernel, bindings);
        Range range = range(chosen.global(), chosen.local(), sizes(offset));
        try {
            measure(kernel, range, bindings, results, times, build, terminal);
            return Exit.SUCCESS;
        } catch (LaunchException | ArgumentException e) {
            int status = Failures.report(e, terminal);
            if (mayComeFromRange(e, range))
                terminal.err().println("note: " + chosen.describe() + "; --global sets another");
            return status;
        }
    }

    private static boolean mayComeFromRange(RuntimeException failure, Range range) {
        // Only a size of group can make the runtime refuse a range.
        if (!(failure instanceof LaunchException fault)) return range.hasLocal();
        return fault.kind() != LaunchException.Kind.BUGS_FOUND
                || fault.findings().stream()
                        .map(Finding::kind)
                        .anyMatch(kind ->
                                kind == Finding.Kind.OUT_OF_BOUNDS
                                        || kind == Finding.Kind.IMAGE_MISUSE);
    }

    private void measure(
            Kernel kernel,
            Range range,
            Bindings bindings,
            Results results,
            int times,
            Duration compilation,
            Terminal terminal)
            throws IOException {
        var known = new HashSet<>(kernel.program().diagnostics());
        long start = System.nanoTime();
        kernel.prepare(range, bindings.values());
        Duration build = compilation.plus(since(start));
        // The device remarks on a kernel only once it has made code for it.
        terminal.report(kernel.program().diagnostics().stream().filter(known::add).toList());

        terminal.progress().set("running");
        var launches = new ArrayList<>(List.of(launch(kernel, range, bindings.values())));
        results.capture();
        kernel.program().device().setPrintfOutput(Writer.nullWriter());
        try {
            while (launches.size() < times) {
                terminal.progress().set("launch " + (launches.size() + 1) + " of " + times);
                launches.add(launch(kernel, range, bindings.values()));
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
        report(kernel, range, build, launches, results, terminal);
    }

    private Kernel choose(Program program) {
        List<String> names = program.kernels().stream().map(Kernel::name).toList();
        if (names.isEmpty()) throw new DataException("the program has no kernel");
        if (!kernelName.isSet() && names.size() > 1) {
            throw new UsageException("choose a kernel with --kernel: " + String.join(", ", names));
        }
        String name = kernelName.text(names.getFirst());
        if (!names.contains(name)) throw UsageException.unknown("kernel", name, names);
        return program.kernel(name);
    }

    private DefaultRange.Choice defaultRange(Kernel kernel, Bindings bindings) {
        Footprint footprint = Internals.footprint(kernel);
        List<Long> group = sizes(local);
        // The runtime's own check words the refusal of sizes that no group can have.
        if (local.isSet()) range(group, group, List.of());
        else group = requiredGroup(kernel, footprint.dimensions());
        return DefaultRange.choose(footprint, bindings.givens(group, sizes(offset)));
    }

    /** The kernel's required group, without the sizes of 1 that the launch has no dimension for. */
    private static List<Long> requiredGroup(Kernel kernel, int dimensions) {
        var sizes = new ArrayList<Long>();
        for (int size : kernel.info().requiredGroupSize()) sizes.add((long) size);
        while (sizes.size() > dimensions && sizes.getLast() == 1) sizes.removeLast();
        return sizes;
    }

    private static Range range(List<Long> global, List<Long> local, List<Long> offset) {
        try {
            return new Grid(global, local, offset).toRange();
        } catch (ArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private static List<Long> sizes(Option option) {
        String text = option.text();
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
            Range range,
            Duration build,
            List<Duration> launches,
            Results results,
            Terminal terminal) {
        Timing timing = Timing.of(launches);
        if (json.isSet()) {
            var fields = new LinkedHashMap<String, Object>();
            fields.put("device", kernel.program().device().info().name());
            fields.put("kernel", kernel.name());
            fields.put(
                    "global",
                    IntStream.range(0, range.dimensions()).mapToObj(range::global).toList());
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
