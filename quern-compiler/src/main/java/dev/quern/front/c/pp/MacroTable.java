package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Lexer;
import dev.quern.front.c.lex.MacroNames;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Source;
import dev.quern.source.Span;
import dev.quern.source.Spelling;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The macros in force. A name is looked up among the predefined ones the first time it is seen. */
final class MacroTable implements MacroNames {
    private final Macro undefined = new Macro("", Macro.Origin.PREDEFINED, null);
    private final Map<String, Macro> macros = new HashMap<>();
    private final Map<String, Deque<Macro>> saved = new HashMap<>();
    private final Predefined predefined;
    private final Diagnostics diagnostics;

    MacroTable(Predefined predefined, Diagnostics diagnostics) {
        this.predefined = predefined;
        this.diagnostics = diagnostics;
    }

    @Nullable Macro find(String name) {
        Macro macro = macros.get(name);
        if (macro == null) {
            macro = firstUse(name);
            macros.put(name, macro);
        }
        return macro == undefined ? null : macro;
    }

    private Macro firstUse(String name) {
        if (Operators.isOperator(name)) return new Macro(name, Macro.Origin.OPERATOR, null);
        String body = predefined.body(name);
        if (body == null) return undefined;
        Source text = Source.of("<built-in>", name + Predefined.parameters(name) + " " + body);
        List<Token> line = new Lexer(text, diagnostics).restOfLine();
        return Objects.requireNonNull(Macro.parse(line, Macro.Origin.PREDEFINED, diagnostics));
    }

    /** Predefined macros cannot be listed, so each spelling one edit away is looked up. */
    @Override
    public List<String> near(String misspelt) {
        var names = new ArrayList<String>();
        for (Macro macro : macros.values()) {
            if (macro != undefined) names.add(macro.name);
        }
        for (String edited : Spelling.neighbours(misspelt)) {
            if (predefined.body(edited) != null) names.add(edited);
        }
        return names;
    }

    void define(Span directive, List<Token> line) {
        if (nameOf(directive, line) == null) return;
        Macro macro = Macro.parse(line, Macro.Origin.PROGRAM, diagnostics);
        if (macro == null) return;
        Macro previous = find(macro.name);
        if (previous != null && !previous.sameAs(macro)) {
            Diagnostic warning =
                    Diagnostic.warning(
                            Warning.MACRO_REDEFINED,
                            macro.definedAt,
                            "macro '" + macro.name + "' redefined");
            diagnostics.add(
                    previous.definedAt == null
                            ? warning.note("OpenCL C predefines it")
                            : warning.note(previous.definedAt, "the previous definition is here"));
        }
        macros.put(macro.name, macro);
    }

    void undefine(Span directive, List<Token> line) {
        String name = nameOf(directive, line);
        if (name != null) macros.put(name, undefined);
    }

    /**
     * The macro name that a directive's line starts with; null after reporting that it has none.
     */
    @Nullable String nameOf(Span directive, List<Token> line) {
        if (line.isEmpty()) {
            diagnostics.error(directive.after(), "expected a macro name");
            return null;
        }
        Token name = line.getFirst();
        if (name.is(TokenKind.IDENTIFIER) && !name.is("defined")) return name.text();
        diagnostics.error(name.span(), "'" + name.text() + "' cannot be a macro name");
        return null;
    }

    /** {@code #pragma push_macro} */
    void save(String name) {
        Macro macro = Objects.requireNonNullElse(find(name), undefined);
        saved.computeIfAbsent(name, _ -> new ArrayDeque<>()).push(macro);
    }

    /** {@code #pragma pop_macro} */
    void restore(String name) {
        Deque<Macro> stack = saved.get(name);
        if (stack != null && !stack.isEmpty()) macros.put(name, stack.pop());
    }
}
