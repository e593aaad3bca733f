package dev.quern.cli.testfile;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.testfile.Description.Entry;
import dev.quern.cli.testfile.Description.Section;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One {@code [test]} section: a launch, and what it must leave behind. It may need extensions of
 * its own.
 */
record TestCase(
        String name,
        String kernel,
        List<String> extensions,
        Grid grid,
        List<Argument> arguments,
        List<Expectation> expectations) {

    static TestCase of(Section test, Section config) {
        Section settings = test.over(config);
        String kernel = settings.text("kernel_name", "");
        if (kernel.isEmpty()) throw fault(test, "the test has no kernel_name");
        Map<Integer, ArgumentLine> inputs = lines(test, "arg_in");
        Map<Integer, ArgumentLine> outputs = lines(test, "arg_out");
        var expectations = new ArrayList<Expectation>();
        for (ArgumentLine line : outputs.values()) {
            if (line.expectation() != null) expectations.add(line.expectation());
        }
        String name = test.text("name", "the test on line " + test.line());
        List<String> extensions = Words.split(test.text("require_device_extensions", ""));
        return new TestCase(
                name,
                kernel,
                extensions,
                grid(settings),
                arguments(test, inputs, outputs),
                expectations);
    }

    private static Grid grid(Section settings) {
        int dimensions = settings.get("dimensions", TestCase::dimensions, 1);
        List<Long> ones = List.of(1L, 1L, 1L).subList(0, dimensions);
        List<Long> global = settings.get("global_size", text -> sizes(text, dimensions), ones);
        List<Long> local =
                settings.get("local_size", text -> optional(text, dimensions), List.of());
        List<Long> offset =
                settings.get("global_offset", text -> optional(text, dimensions), List.of());
        return new Grid(global, local, offset);
    }

    private static int dimensions(String text) {
        if (List.of("1", "2", "3").contains(text)) return Integer.parseInt(text);
        throw new DataException("dimensions is 1, 2 or 3, not '" + text + "'");
    }

    /** Sizes that may be left to the host, with {@code NULL} or zeros. */
    private static List<Long> optional(String text, int dimensions) {
        if (text.equalsIgnoreCase("null")) return List.of();
        List<Long> sizes = sizes(text, dimensions);
        return sizes.stream().allMatch(size -> size == 0) ? List.of() : sizes;
    }

    private static List<Long> sizes(String text, int dimensions) {
        List<String> words = Words.split(text);
        if (words.size() < dimensions || words.size() > 3) {
            throw new DataException("expected three sizes, found '" + text + "'");
        }
        List<Long> sizes =
                words.stream().map(word -> Numbers.parseCount(word, Long.MAX_VALUE)).toList();
        return sizes.subList(0, dimensions);
    }

    private static Map<Integer, ArgumentLine> lines(Section test, String key) {
        var lines = new TreeMap<Integer, ArgumentLine>();
        for (Entry entry : test.entries()) {
            if (!entry.key().equals(key)) continue;
            ArgumentLine line = entry.as(text -> ArgumentLine.parse(text, key.equals("arg_out")));
            if (lines.put(line.index(), line) != null) {
                throw new DataException("a second " + key + " for argument " + line.index())
                        .in("line " + entry.line());
            }
        }
        return lines;
    }

    private static List<Argument> arguments(
            Section test, Map<Integer, ArgumentLine> inputs, Map<Integer, ArgumentLine> outputs) {
        var all = new TreeMap<>(outputs);
        all.putAll(inputs);
        var arguments = new ArrayList<Argument>();
        for (ArgumentLine line : all.values()) {
            int index = arguments.size();
            if (line.index() != index) throw fault(test, "the test gives no argument " + index);
            ArgumentLine output = outputs.get(index);
            if (output != null && storedBytes(output.argument()) != storedBytes(line.argument())) {
                throw fault(test, "arg_in and arg_out differ in size for argument " + index);
            }
            if (line.argument() instanceof Argument.Same(int earlier)
                    && !(earlier < index && arguments.get(earlier) instanceof Argument.Buffer)) {
                throw fault(test, "argument " + earlier + " is not a buffer before " + index);
            }
            arguments.add(line.argument());
        }
        return arguments;
    }

    private static long storedBytes(Argument argument) {
        return switch (argument) {
            case Argument.Buffer buffer -> buffer.bytes().byteSize();
            case Argument.Image image -> image.bytes().byteSize();
            default -> 0;
        };
    }

    private static DataException fault(Section test, String message) {
        return new DataException(message).in("line " + test.line());
    }
}
