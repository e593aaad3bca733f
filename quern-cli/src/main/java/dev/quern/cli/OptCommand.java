package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.builtin.library.Library;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.front.llvm.LlvmImport;
import dev.quern.intel.igc.ResolveIgcBuiltins;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.pipeline.Passes;
import dev.quern.transform.pipeline.Pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

final class OptCommand extends ProgramCommand {
    private static final String NONE = "none";
    private static final String DEFAULT = "default";
    private static final String LINK = "link";
    private static final String RESOLVER = "resolve-igc-builtins";

    private final Option chosen =
            syntax.value(
                    "--passes",
                    "A,B",
                    "The passes, in order. 'none' does nothing, 'link' gives builtins their bodies, and 'default' is the standard pipeline.");
    private final Option list = syntax.flag("--list", "List the passes.");
    private final Option dump =
            syntax.flag("--dump", "Print what each pass changes to standard error.");
    private final Option brief =
            syntax.flag("--brief", "Leave out the target, source locations and kernel interfaces.");
    private final Option file = syntax.value("-o, --output", "FILE", "Write the IR here.");

    OptCommand() {
        super("FILE...", "Runs passes on a program, and prints its IR in LLVM's syntax.");
    }

    /** Gives each builtin that is called its body. */
    private record Link(Library library) implements Pass {
        @Override
        public boolean run(Module module) {
            return library.link(module);
        }
    }

    @Override
    int run(Terminal terminal) throws IOException {
        var known = new ArrayList<>(List.of(NONE, DEFAULT, LINK));
        known.addAll(Passes.names());
        known.add(RESOLVER);
        if (list.isSet()) {
            known.forEach(terminal.out()::println);
            return Exit.SUCCESS;
        }
        List<String> names = chosen.isSet() ? chosen.items() : List.of(DEFAULT);
        for (String name : names) {
            if (!known.contains(name)) throw UsageException.unknown("pass", name, known);
        }
        Input input = Input.read(syntax.files(), options());
        try {
            write(transform(input, names, terminal), terminal);
        } catch (TargetException e) {
            throw new BuildException(Diagnostic.error(null, String.valueOf(e.getMessage())));
        }
        return Exit.SUCCESS;
    }

    private String transform(Input input, List<String> names, Terminal terminal) {
        Module module =
                input.isIr()
                        ? LlvmImport.module(input.sources().getFirst())
                        : input.compile(terminal);
        var library = new Library(Features.ALL.withPointerBits(module.pointerBits()));
        var driver = dump.isSet() ? new PassDriver(terminal.err()::print) : new PassDriver();
        for (String name : names) driver.run(passes(name, library), module);
        Verifier.require(module);
        return brief.isSet() ? IrPrinter.printBrief(module) : IrPrinter.print(module);
    }

    private static List<Pass> passes(String name, Library library) {
        var passes = new ArrayList<Pass>();
        switch (name) {
            case NONE -> {}
            case RESOLVER -> passes.add(new ResolveIgcBuiltins());
            case LINK -> passes.add(new Link(library));
            case DEFAULT -> {
                passes.addAll(Pipeline.beforeLinking(library));
                passes.add(new Link(library));
                passes.addAll(Pipeline.afterLinking());
            }
            default -> passes.add(Objects.requireNonNull(Passes.named(name)));
        }
        return passes;
    }

    private void write(String text, Terminal terminal) throws IOException {
        Path output = file.path();
        if (output == null || output.toString().equals("-")) {
            terminal.out().print(text);
            return;
        }
        try (var outputs = new OutputFiles()) {
            outputs.add(output, out -> out.write(text.getBytes(UTF_8)));
            outputs.commit();
        }
    }
}
