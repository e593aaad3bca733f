package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Lexer;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.lex.Vocabulary;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.InternalCompilerException;
import dev.quern.source.Source;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Turns sources into the tokens that the parser reads. */
public final class Preprocessor {
    private final Diagnostics diagnostics;
    private final Deque<Source> unread;
    private final Includes includes;
    private final MacroTable macros;
    private final Conditionals conditionals;
    private final Pragmas pragmas;
    private final Expander expander;

    /** What a {@code #pragma} line left for the parser. */
    private final Deque<Token> queued = new ArrayDeque<>();

    private Preprocessor(
            List<Source> sources,
            BuildOptions options,
            Features features,
            IncludeResolver resolver,
            Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        unread = new ArrayDeque<>(sources);
        var vocabulary = new Vocabulary();
        includes = new Includes(options.includeDirectories(), resolver, vocabulary, diagnostics);
        macros = new MacroTable(new Predefined(options, features), diagnostics);
        conditionals = new Conditionals(includes, macros, diagnostics);
        pragmas = new Pragmas(features, macros, includes, diagnostics);
        var operators = new Operators(includes, features, options.version(), diagnostics);
        expander = new Expander(new Text(), macros, operators, vocabulary, diagnostics);
    }

    /**
     * Preprocesses sources as if they were one text.
     *
     * @throws dev.quern.source.BuildException at a fault that leaves nothing to go on with
     */
    public static Preprocessed run(
            List<Source> sources,
            BuildOptions options,
            Features features,
            IncludeResolver resolver,
            Diagnostics diagnostics) {
        diagnostics.setSources(sources);
        var preprocessor = new Preprocessor(sources, options, features, resolver, diagnostics);
        for (BuildOptions.MacroOption option : options.macros()) preprocessor.apply(option);
        preprocessor.includes.enter(
                sources.isEmpty() ? Source.of("<empty>", "") : preprocessor.unread.remove());
        try {
            return new Preprocessed(preprocessor.tokens(), preprocessor.macros);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw InternalCompilerException.blame("the preprocessor", null, e);
        }
    }

    private void apply(BuildOptions.MacroOption option) {
        Source text = Source.of("<command line>", option.name() + " " + option.body());
        List<Token> line = new Lexer(text, diagnostics).restOfLine();
        if (option.defines()) {
            macros.define(new Span(text, 0, 0), line);
        } else {
            macros.undefine(new Span(text, 0, 0), line);
        }
    }

    private List<Token> tokens() {
        var tokens = new ArrayList<Token>();
        while (true) {
            Token token = expander.next();
            if (token.is("_Pragma")) {
                tokens.addAll(pragmaOperator(token));
            } else if (token.is(TokenKind.OTHER)) {
                diagnostics.error(token.span(), describeStray(token.text()));
            } else {
                tokens.add(token);
                diagnostics.regions().pass(token.span());
                if (token.is(TokenKind.END)) break;
            }
        }
        diagnostics.regions().end();
        return tokens;
    }

    private static String describeStray(String text) {
        int c = text.codePointAt(0);
        if (c == '"' || c == '\'') return "missing closing " + (char) c;
        if (c == 0xFFFD) return "this character is not UTF-8";
        if (c > ' ' && c <= '~') return "unexpected character '" + text + "'";
        if (c >= 0x2018 && c <= 0x201F)
            return "a typographic quote stands where C needs a plain one";
        return "unexpected character U+%04X".formatted(c);
    }

    private List<Token> pragmaOperator(Token operator) {
        List<Token> operand = expander.expandAll(expander.parenthesized());
        if (operand.size() != 1 || !operand.getFirst().is(TokenKind.STRING)) {
            diagnostics.error(operator.span(), "_Pragma takes one string literal in parentheses");
            return List.of();
        }
        Source text = Source.of("<_Pragma>", Spellings.unquote(operand.getFirst()));
        var words = new ArrayList<Token>();
        for (Token word : new Lexer(text, diagnostics).restOfLine()) {
            words.add(new Token(word.kind(), word.text(), operator.span(), word.flags()));
        }
        return pragmas.handle(operator.span(), words, expander);
    }

    /** The tokens of the lines that are neither directives nor skipped. */
    private final class Text implements Supplier<Token> {
        @Override
        public Token get() {
            while (queued.isEmpty()) {
                Lexer lexer = includes.lexer();
                Token token = conditionals.isSkipping() ? lexer.nextDirective() : lexer.next();
                if (token.is(TokenKind.HASH) && token.has(Token.LINE_START)) {
                    if (!lexer.atLineEnd()) directive(lexer.next(), lexer);
                } else if (!token.is(TokenKind.END) || !nextFile()) {
                    return token;
                }
            }
            return queued.remove();
        }
    }

    /** Moves on from a file that has ended. Returns false after the last. */
    private boolean nextFile() {
        boolean included = includes.depth() > 0;
        if (included || unread.isEmpty()) conditionals.endFile();
        if (!included && unread.isEmpty()) return false;
        includes.leave();
        if (!included) includes.enter(unread.remove());
        return true;
    }

    private void directive(Token name, Lexer lexer) {
        if (conditionals.handle(name, expander) || conditionals.isSkipping()) return;
        Span span = name.span();
        List<Token> line = lexer.restOfLine();
        switch (name.text()) {
            case "define" -> macros.define(span, line);
            case "undef" -> macros.undefine(span, line);
            case "include" -> includes.include(span, line, expander);
            case "pragma" -> queued.addAll(pragmas.handle(span, line, expander));
            case "line" -> renumber(span, expander.expandAll(line), lexer);
            case "error" ->
                    diagnostics.error(span, line.isEmpty() ? "#error" : Spellings.join(line));
            case "warning" ->
                    diagnostics.warning(
                            Warning.DIRECTIVE,
                            span,
                            line.isEmpty() ? "#warning" : Spellings.join(line));
            case "ident" -> {}
            default -> otherDirective(name, line, lexer);
        }
    }

    private void otherDirective(Token name, List<Token> line, Lexer lexer) {
        if (name.is(TokenKind.NUMBER)) {
            // The line marker in another preprocessor's output: # 12 "file" flags
            line.addFirst(name);
            renumber(name.span(), line, lexer);
            return;
        }
        List<String> known =
                List.of(
                        "define", "undef", "include", "pragma", "error", "ifdef", "ifndef", "elif",
                        "else", "endif");
        diagnostics.add(
                Diagnostic.error(name.span(), "unknown directive '#" + name + "'")
                        .suggest(name.text(), known));
    }

    private void renumber(Span directive, List<Token> operands, Lexer lexer) {
        int line;
        try {
            line = Integer.parseInt(operands.isEmpty() ? "" : operands.getFirst().text());
        } catch (NumberFormatException _) {
            diagnostics.error(directive, "#line needs a decimal line number");
            return;
        }
        if (operands.size() == 1) {
            lexer.renumber(lexer.source().name(), line);
        } else if (operands.get(1).is(TokenKind.STRING)) {
            lexer.renumber(Spellings.unquote(operands.get(1)), line);
        } else {
            diagnostics.error(operands.get(1).span(), "#line needs its file name in quotes");
        }
    }
}
