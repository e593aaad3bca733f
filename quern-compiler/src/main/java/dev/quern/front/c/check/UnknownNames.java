package dev.quern.front.c.check;

import dev.quern.builtin.type.CType;
import dev.quern.front.c.lex.MacroNames;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.ForeignWords;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.TranslationUnit;
import dev.quern.front.c.tree.Symbol;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Spelling;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reports each undeclared name once, with a suggestion. */
final class UnknownNames {
    private final Checker checker;
    private final TranslationUnit unit;
    private final MacroNames macros;
    private final Set<String> excused;

    UnknownNames(Checker checker, TranslationUnit unit, MacroNames macros) {
        this.checker = checker;
        this.unit = unit;
        this.macros = macros;
        excused = new HashSet<>(unit.skippedNames());
    }

    /** Whether a name deserves a message: it has had none, and no syntax error hid it. */
    boolean isNew(String name) {
        return excused.add(name);
    }

    void reportValue(Expression.Name name, boolean called) {
        String text = name.text();
        if (!isNew(text)) return;
        String unavailable = checker.builtins.whyUnavailable(text);
        Diagnostic error =
                Diagnostic.error(
                        name.span(),
                        unavailable != null
                                ? unavailable
                                : "undeclared %s '%s'"
                                        .formatted(called ? "function" : "name", text));
        Span later = definitionOf(text);
        if (later != null) {
            error = error.note(later, "it is defined here").help("declare it before its first use");
        } else if (unavailable == null) {
            error = ForeignWords.explain(error, text, valuesLike(text, called));
        }
        checker.diagnostics.add(error);
    }

    private @Nullable Span definitionOf(String function) {
        for (Declaration declaration : unit.declarations()) {
            if (declaration instanceof Declaration.FunctionDefinition definition
                    && definition.declarator().name().equals(function))
                return definition.declarator().span();
        }
        return null;
    }

    /** The program's own names if one is close, else the language's too. */
    private List<String> valuesLike(String misspelt, boolean called) {
        var names = new ArrayList<>(macros.near(misspelt));
        for (String declared : checker.symbols.names()) {
            if ((checker.symbols.find(declared) instanceof Symbol.Functions) == called)
                names.add(declared);
        }
        if (called) {
            names.addAll(checker.builtins.names());
            for (String type : Predeclared.typeNames()) names.add("as_" + type);
        } else if (Spelling.closest(misspelt, names) == null) {
            names.addAll(Predeclared.typeNames());
        }
        return names;
    }

    void reportType(Identifier name, boolean unsupported) {
        if (isNew(name.text())) checker.diagnostics.add(unknownType(name, unsupported));
    }

    private Diagnostic unknownType(Identifier name, boolean unsupported) {
        String text = name.text();
        if (unsupported) {
            return Diagnostic.error(
                    name.span(),
                    "'" + text + "': " + Predeclared.unsupportedFeature(text) + " not supported");
        }
        Diagnostic error = Diagnostic.error(name.span(), "unknown type name '" + text + "'");
        CType tagged = checker.tagScopes.find(text);
        if (tagged != null) return error.help("did you mean '" + tagged + "'?");
        if (text.startsWith("atomic_") && checker.dialect.version() < 200)
            return error.help("atomic types need OpenCL C 2.0 or later");
        List<String> candidates = Predeclared.typeNames();
        candidates.addAll(
                List.of(
                        "kernel",
                        "__kernel",
                        "global",
                        "__global",
                        "local",
                        "__local",
                        "constant",
                        "__constant",
                        "const",
                        "static",
                        "inline"));
        for (String declared : checker.symbols.names()) {
            if (checker.symbols.find(declared) instanceof Symbol.Typedef) candidates.add(declared);
        }
        candidates.addAll(macros.near(text));
        return ForeignWords.explain(error, text, candidates);
    }
}
