package dev.quern.back;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.front.llvm.LlvmImport;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.source.Source;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Step;
import dev.quern.transform.Steps;

import java.util.HashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Text in, text out, for steps of a target's list. A line marked - exists only before them, and one
 * marked + only after. The result is compared as text, since what it calls may have no declaration
 * that could be read back.
 */
public final class StepAssertions {
    private static final Pattern LOCAL_NAME = Pattern.compile("(?m)%([\\w.]+)|^([\\w.]+):");

    private StepAssertions() {}

    /** Checks that {@code transform} turns the text's one side into the other. */
    public static void assertDiff(UnaryOperator<String> transform, String text) {
        assertEquals(canonical(without("-", text)), canonical(transform.apply(without("+", text))));
    }

    public static Module read(String text) {
        return LlvmImport.module(Source.of("test.ll", text));
    }

    /** Runs the first step of each of these names, whether or not the list enables it. */
    public static Module run(Steps all, String names, Module module) {
        var chosen = new Steps();
        for (String name : names.split(",", -1)) {
            Step step =
                    all.list().stream().filter(s -> s.name.equals(name)).findFirst().orElseThrow();
            chosen.list().add(step.when(true));
        }
        Module result = new PassDriver().run(chosen, module);
        Verifier.require(result);
        return result;
    }

    public static String print(Module module) {
        return IrPrinter.printBrief(module);
    }

    private static String without(String mark, String text) {
        return text.lines()
                .filter(line -> !line.startsWith(mark))
                .map(line -> line.replaceFirst("^[-+]", " "))
                .collect(Collectors.joining("\n"));
    }

    /** The definitions, with values and blocks numbered, so that tests may name them freely. */
    private static String canonical(String text) {
        String definitions =
                text.lines()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty() && !line.matches("(declare|target) .*"))
                        .collect(Collectors.joining("\n"));
        var numbers = new HashMap<String, Integer>();
        return LOCAL_NAME
                .matcher(definitions)
                .replaceAll(match -> {
                    boolean isLabel = match.group(1) == null;
                    int number =
                            numbers.computeIfAbsent(
                                    match.group(isLabel ? 2 : 1), _ -> numbers.size());
                    return isLabel ? number + ":" : "%" + number;
                });
    }
}
