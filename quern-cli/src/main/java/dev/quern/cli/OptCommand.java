package dev.quern.cli;

import static dev.quern.cli.GeneralPasses.DEFAULT;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.builtin.library.Library;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.compiler.Compiler;
import dev.quern.front.llvm.LlvmImport;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;
import dev.quern.transform.LimitException;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Steps;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

final class OptCommand extends ProgramCommand {
    /** Stands in for the program where only the names of a target's steps are wanted. */
    private static final Source ANY_KERNEL = Source.of("any.cl", "kernel void any_kernel() {}");

    private final OptTarget targets = new OptTarget(syntax);
    private final Option chosen =
            syntax.value(
                    "--passes",
                    "A,B",
                    "The passes, in order. 'none' does nothing, 'link' gives builtins their bodies, and 'default' is the whole pipeline.");
    private final Option last =
            syntax.value("--stop-after", "PASS", "Run the pipeline up to and including this pass.");
    private final Option list =
            syntax.flag("--list, --list-passes", "List all passes, or with --target its pipeline.");
    private final Option dump =
            syntax.flag("--dump", "Print what each pass changes to standard error.");
    private final Option brief =
            syntax.flag("--brief", "Leave out the target, source locations and kernel interfaces.");
    private final Option file = syntax.value("-o, --output", "FILE", "Write the IR here.");

    OptCommand() {
        super("FILE...", "Runs passes on a program, and prints its IR in LLVM's syntax.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        if (chosen.isSet() && last.isSet())
            throw new UsageException("--passes and --stop-after cannot be used together");
        List<String> names = chosen.isSet() ? chosen.items() : List.of(DEFAULT);
        String target = targets.name.isSet() ? targets.name.text("") : targetWith(names);
        targets.checkOptions(target);
        if (list.isSet()) {
            (target.isEmpty() ? allNames() : outline(target).table())
                    .forEach(terminal.out()::println);
            return Exit.SUCCESS;
        }
        Input input = Input.read(syntax.files(), options());
        var driver = dump.isSet() ? new PassDriver(terminal.err()::print) : new PassDriver();
        try {
            Module module = read(input, target, terminal);
            module = transform(module, target, names, driver);
            Verifier.require(module);
            write(brief.isSet() ? IrPrinter.printBrief(module) : IrPrinter.print(module), terminal);
        } catch (TargetException | LimitException e) {
            throw new BuildException(Diagnostic.error(null, String.valueOf(e.getMessage())));
        }
        return Exit.SUCCESS;
    }

    private static List<String> allNames() {
        var names = new LinkedHashSet<>(GeneralPasses.names());
        for (String target : OptTarget.NAMES) {
            for (String label : outline(target).labels())
                names.add(label.replaceFirst("\\.\\d+$", ""));
        }
        return List.copyOf(names);
    }

    /** A target's list, whatever the program and the options. */
    private static StepChoice outline(String target) {
        var plain = new OptCommand().targets;
        Module module =
                plain.toIr(target, new Input(List.of(ANY_KERNEL), BuildOptions.NONE)).module();
        return new StepChoice(plain.steps(target, module, BuildOptions.NONE));
    }

    /** The first target that has all these passes, or the empty name if they need none. */
    private static String targetWith(List<String> names) {
        var own = new ArrayList<>(names);
        own.removeAll(GeneralPasses.names());
        if (own.isEmpty()) return "";
        for (String target : OptTarget.NAMES) {
            if (outline(target).labels().containsAll(own)) return target;
        }
        List<String> known = allNames();
        for (String name : own) {
            if (!known.contains(name)) throw UsageException.unknown("pass", name, known);
        }
        throw new UsageException("no one target has all of " + String.join(", ", own));
    }

    private Module read(Input input, String target, Terminal terminal) {
        if (target.isEmpty()) {
            return input.isIr() ? LlvmImport.module(input.syntax()) : input.compile(terminal);
        }
        Compiler.Result result = targets.toIr(target, input);
        terminal.report(result.warnings());
        return result.module();
    }

    private Module transform(Module module, String target, List<String> names, PassDriver driver) {
        var library = new Library(Features.ALL.withPointerBits(module.pointerBits()));
        if (last.isSet()) {
            var choice =
                    new StepChoice(
                            target.isEmpty()
                                    ? GeneralPasses.named(DEFAULT, library)
                                    : targets.steps(target, module, options()));
            choice.pickThrough(last.text(""));
            return driver.run(choice.steps(), module);
        }
        // General passes may come before a target's own and after them, but not in between.
        var rest = new ArrayDeque<>(names);
        while (!rest.isEmpty() && (target.isEmpty() || GeneralPasses.ignoresTarget(rest.element())))
            driver.run(GeneralPasses.named(rest.remove(), library), module);
        if (rest.isEmpty()) return module;

        var choice = new StepChoice(targets.steps(target, module, options()));
        String previous = rest.element();
        if (previous.equals(DEFAULT)) {
            choice.pickThrough(Steps.OUTPUT);
            rest.remove();
        }
        while (!rest.isEmpty() && !choice.isForced() && choice.pick(rest.element()))
            previous = rest.remove();
        Steps steps = choice.steps();
        for (String name : rest) {
            if (!GeneralPasses.ignoresTarget(name))
                throw misplaced(name, previous, target, choice.labels());
            steps.then(GeneralPasses.named(name, library));
            previous = name;
        }
        return driver.run(steps, module);
    }

    private static UsageException misplaced(
            String name, String previous, String target, List<String> own) {
        if (own.contains(name) || name.equals(DEFAULT)) {
            return new UsageException(
                    "'%s' cannot run after '%s' for %s; --list-passes shows the order"
                            .formatted(name, previous, target));
        }
        var known = new LinkedHashSet<>(own);
        known.addAll(GeneralPasses.names());
        return UsageException.unknown("pass of " + target, name, List.copyOf(known));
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
