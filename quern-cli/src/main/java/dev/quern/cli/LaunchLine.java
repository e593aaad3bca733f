package dev.quern.cli;

import dev.quern.analysis.Footprint;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Grid;
import dev.quern.cli.range.DefaultRange;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.Syntax;
import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.internal.Internals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The part of a command line that describes a launch: the files, the kernel, its arguments, the
 * range and the device. Its methods are in the order of their use.
 */
final class LaunchLine {
    static final String OPERANDS = "FILE... NAME=VALUE...";
    static final String FORMS =
            """
            Each parameter takes a NAME=VALUE:
              scalar, vector, struct  2.5   1,2,3,4   '{1,2.5}'
              buffer                  x.npy   data.npz:MEMBER   photo.png   '[1,2,3]'
                                      x.raw   x.bin,WxH   raw:FILE   null
                                      zeros:N   zeros:WxH   random:N   random:WxH
              local pointer           local:N   local:WxH
              image                   photo.png   x.npy   data.npz:MEMBER
                                      zeros:WxH   zeros:WxH,r,unorm_int8
              sampler                 nearest,clamp   linear,repeat,normalized
            """;
    private static final String SIZES = "X[,Y[,Z]]";

    private final Syntax syntax;
    private final Option kernelName;
    private final Option offset;
    final Option global;
    final Option local;
    final DeviceChoice choice;
    private final Map<String, String> texts = new LinkedHashMap<>();

    LaunchLine(Syntax syntax) {
        this.syntax = syntax;
        kernelName = syntax.value("--kernel", "NAME", "Needed if there are several.");
        global =
                syntax.value(
                        "--global",
                        SIZES,
                        "The work-items. Default: those that write all of the output, if that is clear.");
        local = syntax.value("--local", SIZES, "The size of a work-group.");
        offset = syntax.value("--offset", SIZES, "The first global id.");
        choice = new DeviceChoice(syntax);
    }

    /** Reads the operands, once, and the files among them. */
    Input input(BuildOptions options) throws IOException {
        var files = new ArrayList<Path>();
        for (String word : syntax.operands()) sort(word, files, texts);
        return Input.read(files, options);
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

    /** The text of each argument, by its name. */
    Map<String, String> arguments() {
        return texts;
    }

    Device open() {
        return choice.open();
    }

    /** The kernel that was named, with the timeout and the checks that were asked for. */
    Kernel kernel(Program program) {
        Kernel kernel = choice.configure(choose(program));
        return program.device().findsBugs() ? kernel.withBugChecks() : kernel;
    }

    Bindings bind(Kernel kernel) throws IOException {
        return new Bindings(kernel, texts, Map.of());
    }

    Launch launch(Kernel kernel, Bindings bindings) {
        return launch(kernel, bindings, sizes(global), sizes(local));
    }

    /** The same with other sizes, either of which is empty for the default. */
    Launch launch(Kernel kernel, Bindings bindings, List<Long> items, List<Long> group) {
        if (!items.isEmpty()) {
            Range range = range(items, group, sizes(offset));
            return new Launch(kernel, bindings, range, null);
        }
        DefaultRange.Choice chosen = defaultRange(kernel, bindings, group);
        Range range = range(chosen.global(), chosen.local(), sizes(offset));
        return new Launch(kernel, bindings, range, chosen);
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

    private DefaultRange.Choice defaultRange(Kernel kernel, Bindings bindings, List<Long> given) {
        Footprint footprint = Internals.footprint(kernel);
        List<Long> group = given;
        // The runtime's own check words the refusal of sizes that no group can have.
        if (!given.isEmpty()) range(group, group, List.of());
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
}
