package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.source.Diagnostics;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A macro definition (C99 6.10.3). */
final class Macro {
    /** Who gives a macro its meaning. */
    enum Origin {
        PROGRAM,
        PREDEFINED,
        /** Computed at each use, as {@code __LINE__} is. */
        OPERATOR
    }

    final String name;
    final Origin origin;
    final @Nullable Span definedAt;
    final List<String> parameters = new ArrayList<>();
    boolean functionLike;

    /** Whether the last parameter takes all remaining arguments. */
    boolean variadic;

    Token[] body = {};

    /** For each token of the body, the parameter that it names, or -1. */
    int[] parameterAt = {};

    /** Set while the macro's own expansion is being rescanned. */
    boolean expanding;

    Macro(String name, Origin origin, @Nullable Span definedAt) {
        this.name = name;
        this.origin = origin;
        this.definedAt = definedAt;
    }

    /** Parses a name and what follows it in a {@code #define}; null after reporting a fault. */
    static @Nullable Macro parse(List<Token> line, Origin origin, Diagnostics diagnostics) {
        Token name = line.getFirst();
        var macro = new Macro(name.text(), origin, origin == Origin.PROGRAM ? name.span() : null);
        macro.functionLike =
                line.size() > 1
                        && line.get(1).is(TokenKind.LEFT_PAREN)
                        && !line.get(1).has(Token.SPACE_BEFORE);
        int bodyStart = macro.functionLike ? macro.parseParameters(line, diagnostics) : 1;
        if (bodyStart < 0) return null;
        macro.body = line.subList(bodyStart, line.size()).toArray(new Token[0]);
        macro.parameterAt = new int[macro.body.length];
        for (int i = 0; i < macro.body.length; i++) {
            macro.parameterAt[i] = macro.parameters.indexOf(macro.body[i].text());
        }
        return macro.checkOperators(diagnostics) ? macro : null;
    }

    /** Returns the index after the closing parenthesis, or -1. */
    private int parseParameters(List<Token> line, Diagnostics diagnostics) {
        int at = 2;
        if (kindAt(line, at) == TokenKind.RIGHT_PAREN) return at + 1;
        while (true) {
            TokenKind kind = kindAt(line, at);
            if (kind != TokenKind.IDENTIFIER && kind != TokenKind.ELLIPSIS) {
                return fault(line, at, "expected a macro parameter name", diagnostics);
            }
            String parameter = kind == TokenKind.ELLIPSIS ? "__VA_ARGS__" : line.get(at).text();
            if (parameters.contains(parameter)) {
                return fault(
                        line, at, "duplicate macro parameter '" + parameter + "'", diagnostics);
            }
            if (parameters.size() == Limits.MACRO_PARAMETERS)
                return fault(
                        line,
                        at,
                        "a macro has more than " + Limits.MACRO_PARAMETERS + " parameters",
                        diagnostics);
            parameters.add(parameter);
            // GNU C lets "rest..." name the variable arguments.
            if (kind == TokenKind.IDENTIFIER && kindAt(line, at + 1) == TokenKind.ELLIPSIS) at++;
            variadic = kindAt(line, at++) == TokenKind.ELLIPSIS;
            if (kindAt(line, at) == TokenKind.RIGHT_PAREN) return at + 1;
            if (variadic || kindAt(line, at) != TokenKind.COMMA) {
                return fault(line, at, "expected ')' after the macro parameters", diagnostics);
            }
            at++;
        }
    }

    private static TokenKind kindAt(List<Token> line, int index) {
        return index < line.size() ? line.get(index).kind() : TokenKind.END;
    }

    private static int fault(List<Token> line, int index, String message, Diagnostics diagnostics) {
        Span span = index < line.size() ? line.get(index).span() : line.getLast().span().after();
        diagnostics.error(span, message);
        return -1;
    }

    private boolean checkOperators(Diagnostics diagnostics) {
        for (int i = 0; i < body.length; i++) {
            boolean last = i == body.length - 1;
            if (body[i].is(TokenKind.HASH_HASH) && (i == 0 || last)) {
                diagnostics.error(body[i].span(), "'##' cannot be at either end of a macro");
                return false;
            }
            if (stringifiesAt(i) && (last || parameterAt[i + 1] < 0)) {
                diagnostics.error(body[i].span(), "'#' is not followed by a macro parameter");
                return false;
            }
            if (opensOptionAt(i) && endOfOption(i) < 0) {
                diagnostics.error(body[i].span(), "'__VA_OPT__' needs its text in parentheses");
                return false;
            }
        }
        return true;
    }

    boolean stringifiesAt(int index) {
        return functionLike && body[index].is(TokenKind.HASH);
    }

    boolean opensOptionAt(int index) {
        return variadic && body[index].is("__VA_OPT__");
    }

    /** The index of the parenthesis that closes a {@code __VA_OPT__}, or -1. */
    int endOfOption(int start) {
        int depth = 0;
        for (int i = start + 1; i < body.length; i++) {
            if (body[i].is(TokenKind.LEFT_PAREN)) depth++;
            if (depth == 0) break;
            if (body[i].is(TokenKind.RIGHT_PAREN) && --depth == 0) return i;
        }
        return -1;
    }

    /** Whether a redefinition as {@code other} changes nothing. */
    boolean sameAs(Macro other) {
        if (functionLike != other.functionLike
                || variadic != other.variadic
                || !parameters.equals(other.parameters)
                || body.length != other.body.length) {
            return false;
        }
        for (int i = 0; i < body.length; i++) {
            boolean spaced = body[i].has(Token.SPACE_BEFORE);
            if (!body[i].text().equals(other.body[i].text())) return false;
            if (i > 0 && spaced != other.body[i].has(Token.SPACE_BEFORE)) return false;
        }
        return true;
    }
}
