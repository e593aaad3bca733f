package dev.quern.front.c;

import dev.quern.builtin.table.Builtins;
import dev.quern.front.c.check.BuiltinEvaluator;
import dev.quern.front.c.check.Checker;
import dev.quern.front.c.check.Dialect;
import dev.quern.front.c.flow.FlowCheck;
import dev.quern.front.c.lex.MacroNames;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lower.ProgramLowering;
import dev.quern.front.c.parse.Parser;
import dev.quern.front.c.syntax.TranslationUnit;
import dev.quern.front.c.tree.CheckedProgram;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** From preprocessed tokens to IR: parses, checks and lowers. */
public final class FrontEnd {
    /** The outcome of checking against one dialect. There is no program if checking gave up. */
    private record Attempt(@Nullable CheckedProgram program, Diagnostics found) {}

    private FrontEnd() {}

    /**
     * Compiles a program, leaving builtins as declarations. The stages recurse on the program's
     * structure, so the deepest one that {@link Parser} allows needs a stack of some 100 MB.
     *
     * @param evaluator null if no call of a builtin is to count as constant
     * @throws BuildException if there are errors
     */
    public static Module compile(
            Preprocessed text,
            BuildOptions options,
            Features features,
            @Nullable BuiltinEvaluator evaluator,
            Diagnostics diagnostics) {
        return compile(text, Dialect.of(options, features, evaluator), diagnostics);
    }

    /** Compiles a builtin's body, against a table that all bodies share. */
    public static Module compileLibrary(Preprocessed text, Features features, Builtins builtins) {
        return compile(
                text,
                new Dialect(BuildOptions.NONE, features, true, builtins, null),
                new Diagnostics());
    }

    private static Module compile(Preprocessed text, Dialect dialect, Diagnostics diagnostics) {
        Diagnostics syntaxErrors = diagnostics.fork();
        TranslationUnit unit = parse(text.tokens(), dialect, syntaxErrors);
        Attempt attempt =
                unit == null
                        ? new Attempt(null, new Diagnostics())
                        : checkInAnyVersion(unit, dialect, text.macros(), diagnostics);
        mergeInOrder(
                diagnostics.adoptWarnings(syntaxErrors),
                diagnostics.adoptWarnings(attempt.found()),
                diagnostics);
        CheckedProgram program = attempt.program();
        if (program == null || diagnostics.hasErrors()) throw new BuildException(diagnostics.all());
        Module module = ProgramLowering.lower(program, dialect, diagnostics);
        diagnostics.throwIfErrors();
        if (!dialect.library()) FlowCheck.run(program, module, diagnostics);
        return module;
    }

    private static @Nullable TranslationUnit parse(
            List<Token> tokens, Dialect dialect, Diagnostics found) {
        try {
            return Parser.parse(tokens, dialect::isPredeclaredType, found);
        } catch (BuildException gaveUp) {
            return null;
        }
    }

    /** Reports the errors of the parser and the checker, in the order of the text. */
    private static void mergeInOrder(
            List<Diagnostic> syntax, List<Diagnostic> meaning, Diagnostics all) {
        int next = 0;
        for (Diagnostic fault : syntax) {
            while (next < meaning.size() && precedes(meaning.get(next), fault))
                all.add(meaning.get(next++));
            all.add(fault);
        }
        for (Diagnostic fault : meaning.subList(next, meaning.size())) all.add(fault);
    }

    private static boolean precedes(Diagnostic a, Diagnostic b) {
        return a.file().equals(b.file()) && a.line() < b.line();
    }

    /**
     * An unqualified pointer is private in OpenCL C 1.2 and generic in 3.0, and a program may rely
     * on either. With no version named, it is checked both ways, and the way with fewer errors
     * wins.
     */
    private static Attempt checkInAnyVersion(
            TranslationUnit unit, Dialect dialect, MacroNames macros, Diagnostics all) {
        Attempt generic = check(unit, dialect, macros, all.fork());
        if (!generic.found().hasErrors()
                || dialect.library()
                || dialect.isExplicit()
                || !dialect.hasGenericSpace()) return generic;
        Features older = dialect.features().without("__opencl_c_generic_address_space");
        Attempt named =
                check(
                        unit,
                        Dialect.of(dialect.options(), older, dialect.evaluator()),
                        macros,
                        all.fork());
        return named.found().errorCount() < generic.found().errorCount() ? named : generic;
    }

    private static Attempt check(
            TranslationUnit unit, Dialect dialect, MacroNames macros, Diagnostics found) {
        try {
            return new Attempt(Checker.check(unit, dialect, macros, found), found);
        } catch (BuildException tooManyErrors) {
            return new Attempt(null, found);
        }
    }
}
