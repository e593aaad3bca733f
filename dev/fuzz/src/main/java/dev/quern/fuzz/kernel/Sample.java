package dev.quern.fuzz.kernel;

import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.source.Source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated kernel with its launch. Parameters that the code does not name are left out. */
public final class Sample {
    private static final long LARGEST_CHOSEN_GROUP = 128;

    /** Stands in the code for the kernel's parameter list. */
    static final String PARAMETERS = "PARAMETERS";

    static final String KERNEL = "generated";

    static final String HALF_PRAGMA = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n\n";

    private final Code code;
    private final Grid grid;
    private final List<String> options;
    private final List<Parameter> parameters;
    private final boolean readsOutside;

    Sample(
            Code code,
            Grid grid,
            List<String> options,
            List<Parameter> candidates,
            boolean readsOutside) {
        this.readsOutside = readsOutside;
        this.code = code;
        this.grid = grid;
        this.options = options;
        Set<String> words = Set.copyOf(Arrays.asList(code.toString().split("\\W+", -1)));
        parameters = candidates.stream().filter(p -> words.contains(p.name())).toList();
    }

    public Code code() {
        return code;
    }

    public Sample withCode(Code other) {
        return new Sample(other, grid, options, parameters, readsOutside);
    }

    public int dimensions() {
        return grid.global().size();
    }

    /** Whether its launch must tolerate bad reads. */
    public boolean readsOutside() {
        return readsOutside;
    }

    /**
     * Whether it needs what no GPU promises: ids of over 32 bits, or progress while others spin.
     */
    public boolean needsCpu() {
        if (code.toString().contains(Waits.LOCKS + "[")) return true;
        for (int d = 0; d < grid.offset().size(); d++) {
            // A last group may overhang the range, and its ids must fit too.
            long overhang = grid.local().isEmpty() ? LARGEST_CHOSEN_GROUP : grid.local().get(d);
            if (grid.offset().get(d) + grid.global().get(d) + overhang > 1L << 32) return true;
        }
        return false;
    }

    /**
     * Whether it needs what not every peer has: sub-groups of 8, {@code half} arithmetic, a smaller
     * last group, tolerated reads, printed text that the host can capture, or {@link #needsCpu}.
     */
    public boolean needsOptionalFeatures() {
        if (readsOutside
                || needsCpu()
                || Stream.of(Sharing.SUB_GROUP_SIZE, HALF_PRAGMA, "printf(")
                        .anyMatch(code.toString()::contains)) return true;
        for (int d = 0; d < grid.local().size(); d++) {
            if (grid.global().get(d) % grid.local().get(d) != 0) return true;
        }
        return false;
    }

    /** The size in bytes of its largest {@code constant} argument, or 0. */
    public long largestConstant() {
        return parameters.stream()
                .filter(p -> p.declaration().contains("constant "))
                .mapToLong(p -> ((Parameter.Held) p.given()).data().size())
                .max()
                .orElse(0);
    }

    public String source() {
        String list =
                parameters.stream().map(Parameter::declaration).collect(Collectors.joining(", "));
        var text = new StringBuilder();
        int depth = 0;
        for (String line : code.toString().replace(PARAMETERS, list).lines().toList()) {
            if (line.startsWith("}")) depth--;
            if (!line.isEmpty()) text.repeat("    ", depth).append(line.strip().replace("  ", " "));
            text.append('\n');
            if (line.endsWith("{")) depth++;
        }
        return text.toString();
    }

    /** Builds and launches it, and gives the numbers in each output, by the argument's index. */
    public Map<Integer, List<String>> run(Host host) {
        var arguments = new ArrayList<Argument>();
        for (int i = 0; i < parameters.size(); i++) {
            int first = firstWithMemoryOf(i);
            arguments.add(
                    first < i ? new Argument.Same(first) : parameters.get(i).given().argument());
        }
        try (Host.Program program = host.build(Source.of(KERNEL + ".cl", source()), options);
                Host.Launch launch = program.prepare(KERNEL, grid, arguments)) {
            launch.run();
            var buffers = new TreeMap<Integer, List<String>>();
            for (int i = 0; i < parameters.size(); i++) {
                Parameter parameter = parameters.get(i);
                if (parameter.isOutput() && firstWithMemoryOf(i) == i) {
                    buffers.put(
                            i, ((Parameter.Held) parameter.given()).data().read(launch.read(i)));
                }
            }
            return buffers;
        }
    }

    private int firstWithMemoryOf(int index) {
        return parameters.stream()
                .map(Parameter::memory)
                .toList()
                .indexOf(parameters.get(index).memory());
    }

    /** A file for {@code quern test} that expects these results. */
    public String testFile(String comment, Map<Integer, List<String>> expected) {
        var lines = new ArrayList<>(List.of("/*!", "[config]", "kernel_name: " + KERNEL));
        if (!options.isEmpty()) lines.add("build_options: " + String.join(" ", options));
        lines.addAll(List.of("", "[test]", "dimensions: " + grid.global().size()));
        lines.add("global_size: " + sizes(grid.global()));
        if (!grid.local().isEmpty()) lines.add("local_size: " + sizes(grid.local()));
        if (!grid.offset().isEmpty()) lines.add("global_offset: " + sizes(grid.offset()));
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            int first = firstWithMemoryOf(i);
            lines.add(
                    wrap(
                            "arg_in: "
                                    + i
                                    + " "
                                    + (first < i
                                            ? "same " + first
                                            : parameter.given().description())));
            List<String> numbers = expected.get(i);
            if (numbers == null) continue;
            lines.add(
                    wrap(
                            "arg_out: "
                                    + i
                                    + " "
                                    + ((Parameter.Held) parameter.given()).holding(list(numbers))));
        }
        lines.addAll(List.of("!*/", "", source()));
        return comment.lines().map(line -> "// " + line + "\n").collect(Collectors.joining())
                + String.join("\n", lines);
    }

    /** The numbers, or one period of them if they repeat. */
    private static String list(List<String> numbers) {
        int count = numbers.size();
        for (int period = 1; period <= count / 2; period++) {
            if (numbers.subList(period, count).equals(numbers.subList(0, count - period)))
                return "repeat " + String.join(" ", numbers.subList(0, period));
        }
        return String.join(" ", numbers);
    }

    private static String sizes(List<Long> sizes) {
        return sizes.stream().map(String::valueOf).collect(Collectors.joining(" "))
                + " 0".repeat(3 - sizes.size());
    }

    private static String wrap(String line) {
        return line.replaceAll("(.{90}\\S*) ", "$1 \\\\\n    ");
    }
}
