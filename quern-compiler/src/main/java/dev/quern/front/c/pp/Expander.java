package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.lex.Vocabulary;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Replaces macros in a stream of tokens (C99 6.10.3.4).
 *
 * <p>Each expansion is pushed on a stack and read again from there. A macro is disabled while its
 * expansion is on the stack. If its name is read then, it is "painted blue": marked so that it is
 * never replaced.
 */
final class Expander {

    /** Tokens waiting to be read. Reading never goes on past a list that has an {@code end}. */
    private static final class Pending {
        final List<Token> tokens;
        final @Nullable Macro macro;
        final @Nullable Token end;
        final @Nullable Pending below;
        int next;

        Pending(
                List<Token> tokens,
                @Nullable Macro macro,
                @Nullable Token end,
                @Nullable Pending below) {
            this.tokens = tokens;
            this.macro = macro;
            this.end = end;
            this.below = below;
        }
    }

    private final Supplier<Token> text;
    private final MacroTable macros;
    private final Operators operators;
    private final Vocabulary vocabulary;
    private final Diagnostics diagnostics;
    private @Nullable Pending top;
    private boolean inCondition;
    private int nesting;

    Expander(
            Supplier<Token> text,
            MacroTable macros,
            Operators operators,
            Vocabulary vocabulary,
            Diagnostics diagnostics) {
        this.vocabulary = vocabulary;
        this.text = text;
        this.macros = macros;
        this.operators = operators;
        this.diagnostics = diagnostics;
    }

    /** The next token that is not a macro to be replaced. */
    Token next() {
        // A replacement stands where its macro did, so the space before the macro carries over.
        int space = 0;
        while (true) {
            Token token = read();
            if (space != 0) token = token.withFlags(token.flags() | space);
            if (token.kind() != TokenKind.IDENTIFIER || token.has(Token.NO_EXPAND)) return token;
            if (inCondition && token.is("defined")) return defined(token);
            Macro macro = macros.find(token.text());
            if (macro == null) return token;
            if (macro.expanding) return token.withFlags(token.flags() | Token.NO_EXPAND);
            if (macro.origin == Macro.Origin.OPERATOR) return operators.evaluate(token, this);
            if (!replace(macro, token)) return token;
            space = token.flags() & Token.SPACE_BEFORE;
        }
    }

    /** Expands tokens on their own, as an argument or the operand of a directive is. */
    List<Token> expandAll(List<Token> tokens) {
        if (!mayChange(tokens)) return tokens;
        Span last = tokens.getLast().span();
        if (++nesting > Limits.MACRO_NESTING) {
            throw diagnostics.fatal(
                    Diagnostic.error(
                            last,
                            "macro calls are nested more than " + Limits.MACRO_NESTING + " deep"));
        }
        Pending outer = top;
        top = new Pending(tokens, null, new Token(TokenKind.END, "", last, 0), outer);
        var expanded = new ArrayList<Token>(tokens.size());
        for (Token token = next(); !token.is(TokenKind.END); token = next()) expanded.add(token);
        top = outer;
        nesting--;
        return expanded;
    }

    private boolean mayChange(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind() == TokenKind.IDENTIFIER
                    && (inCondition || macros.find(token.text()) != null)) return true;
        }
        return false;
    }

    /** Expands the line of an {@code #if}, where {@code defined} is an operator. */
    List<Token> expandCondition(List<Token> tokens) {
        inCondition = true;
        List<Token> expanded = expandAll(tokens);
        inCondition = false;
        return expanded;
    }

    /** The unexpanded tokens inside the parentheses that come next; none if there are none. */
    List<Token> parenthesized() {
        var tokens = new ArrayList<Token>();
        if (!acceptOpening()) return tokens;
        return readArgument(tokens, false).is(TokenKind.END) ? List.of() : tokens;
    }

    void charge(int tokens, Span use) {
        vocabulary.count(tokens, use, diagnostics);
    }

    private Token read() {
        for (Pending pending = top; pending != null; pending = top) {
            if (pending.next < pending.tokens.size()) return pending.tokens.get(pending.next++);
            if (pending.end != null) return pending.end;
            if (pending.macro != null) pending.macro.expanding = false;
            top = pending.below;
        }
        return text.get();
    }

    private boolean acceptOpening() {
        Token token = read();
        if (token.is(TokenKind.LEFT_PAREN)) return true;
        if (!token.is(TokenKind.END)) top = new Pending(List.of(token), null, null, top);
        return false;
    }

    private Token defined(Token operator) {
        boolean parenthesized = acceptOpening();
        Token name = read();
        if (!name.is(TokenKind.IDENTIFIER)) {
            diagnostics.error(name.span(), "expected a macro name after 'defined'");
        } else if (parenthesized && !read().is(TokenKind.RIGHT_PAREN)) {
            diagnostics.error(name.span().after(), "expected ')' after the macro name");
        }
        return Operators.number(operator, macros.find(name.text()) != null ? 1 : 0);
    }

    /** Pushes a macro's replacement. Returns false if the name turns out not to be a call. */
    private boolean replace(Macro macro, Token name) {
        var arguments = new ArrayList<List<Token>>(macro.parameters.size());
        Span use = name.span();
        if (macro.functionLike) {
            if (!acceptOpening()) return false;
            use = use.to(readArguments(macro, name, arguments).span());
            if (!fitArguments(macro, arguments, use)) return false;
        }
        List<Token> replacement = new Substitution(macro, arguments, use, this, diagnostics).run();
        charge(replacement.size() + 1, use);
        macro.expanding = true;
        top = new Pending(replacement, macro, null, top);
        return true;
    }

    /** Returns the closing parenthesis. */
    private Token readArguments(Macro macro, Token name, List<List<Token>> arguments) {
        while (true) {
            var argument = new ArrayList<Token>();
            arguments.add(argument);
            boolean takesRest = macro.variadic && arguments.size() == macro.parameters.size();
            Token closer = readArgument(argument, !takesRest);
            charge(argument.size(), name.span());
            if (closer.is(TokenKind.RIGHT_PAREN)) return closer;
            if (closer.is(TokenKind.END)) {
                throw diagnostics.fatal(
                        Diagnostic.error(
                                name.span(),
                                "the call of macro '" + name + "' has no closing ')'"));
            }
        }
    }

    /** Returns the token that ends the argument. */
    private Token readArgument(List<Token> argument, boolean endsAtComma) {
        int depth = 0;
        while (true) {
            Token token = read();
            TokenKind kind = token.kind();
            if (kind == TokenKind.IDENTIFIER) {
                Macro named = macros.find(token.text());
                if (named != null && named.expanding)
                    token = token.withFlags(token.flags() | Token.NO_EXPAND);
            } else if (kind == TokenKind.LEFT_PAREN) {
                depth++;
            } else if (kind == TokenKind.END
                    || (kind == TokenKind.RIGHT_PAREN && depth-- == 0)
                    || (kind == TokenKind.COMMA && depth == 0 && endsAtComma)) {
                return token;
            }
            argument.add(token);
        }
    }

    private boolean fitArguments(Macro macro, List<List<Token>> arguments, Span use) {
        int wanted = macro.parameters.size();
        int given =
                wanted == 0 && arguments.size() == 1 && arguments.getFirst().isEmpty()
                        ? 0
                        : arguments.size();
        int least = macro.variadic ? wanted - 1 : wanted;
        if (given >= least && given <= wanted) return true;
        String count =
                (macro.variadic ? "at least " : "")
                        + least
                        + (least == 1 ? " argument" : " arguments");
        Diagnostic error =
                Diagnostic.error(
                        use, "macro '" + macro.name + "' takes " + count + ", not " + given);
        diagnostics.add(
                macro.definedAt == null ? error : error.note(macro.definedAt, "defined here"));
        return false;
    }
}
