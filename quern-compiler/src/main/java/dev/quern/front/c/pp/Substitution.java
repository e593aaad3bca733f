package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Lexer;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.source.Diagnostics;
import dev.quern.source.Source;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Fills the arguments of one use into a macro's body, and applies {@code #} and {@code ##}. */
final class Substitution {
    private final Macro macro;

    /** One for each parameter, except that the variable arguments may be left out. */
    private final List<List<Token>> arguments;

    private final List<@Nullable List<Token>> expanded;
    private final Span.Expansion expansion;
    private final Expander expander;
    private final Diagnostics diagnostics;

    Substitution(
            Macro macro,
            List<List<Token>> arguments,
            Span use,
            Expander expander,
            Diagnostics diagnostics) {
        this.macro = macro;
        this.arguments = arguments;
        this.expander = expander;
        this.diagnostics = diagnostics;
        expanded = new ArrayList<>(macro.parameters.size());
        while (expanded.size() < macro.parameters.size()) expanded.add(null);
        expansion = new Span.Expansion(macro.name, use);
    }

    List<Token> run() {
        return substitute(0, macro.body.length);
    }

    private List<Token> substitute(int from, int to) {
        var out = new ArrayList<Token>(to - from);
        // Where the chain of operands joined by ## began; if nothing follows, they were all empty.
        int chainStart = 0;
        int space = 0;
        for (int at = from; at < to; at++) {
            boolean pastes = macro.body[at].is(TokenKind.HASH_HASH) && at + 1 < to;
            if (pastes) {
                at++;
            } else {
                chainStart = out.size();
                if (at > from) space |= macro.body[at].flags() & Token.SPACE_BEFORE;
            }
            int last = endOfOperand(at);
            boolean raw = pastes || (last + 1 < to && macro.body[last + 1].is(TokenKind.HASH_HASH));
            if (!pastes && at == last && macro.parameterAt[at] < 0) {
                out.add(fromBody(macro.body[at], space));
                space = 0;
                continue;
            }
            List<Token> operand = operand(at, last, raw);
            if (pastes && out.size() > chainStart) {
                join(out, operand, at);
            } else if (!operand.isEmpty()) {
                Token first = operand.getFirst();
                out.add(first.withFlags((first.flags() & Token.NO_EXPAND) | space));
                appendRest(out, operand);
                space = 0;
            }
            at = last;
        }
        return out;
    }

    private int endOfOperand(int at) {
        if (macro.stringifiesAt(at)) return at + 1;
        return macro.opensOptionAt(at) ? macro.endOfOption(at) : at;
    }

    private List<Token> operand(int first, int last, boolean raw) {
        int parameter = macro.parameterAt[last];
        if (first == last && parameter < 0)
            return List.of(fromBody(macro.body[first], macro.body[first].flags()));
        if (macro.stringifiesAt(first)) {
            String text = Spellings.stringify(argument(parameter));
            expander.charge(text.length(), expansion.use());
            return List.of(new Token(TokenKind.STRING, text, spanOf(macro.body[first]), 0));
        }
        if (parameter >= 0) return raw ? argument(parameter) : expandedArgument(parameter);
        boolean hasRest = !expandedArgument(macro.parameters.size() - 1).isEmpty();
        return hasRest ? substitute(first + 2, last) : List.of();
    }

    private Token fromBody(Token token, int flags) {
        return new Token(token.kind(), token.text(), spanOf(token), flags);
    }

    /** A predefined macro's body has no source to show, so its tokens get the span of the use. */
    private Span spanOf(Token token) {
        if (macro.origin == Macro.Origin.PREDEFINED) return expansion.use();
        Span spelling = token.span();
        return new Span(spelling.source(), spelling.start(), spelling.end(), expansion);
    }

    private List<Token> argument(int parameter) {
        return parameter < arguments.size() ? arguments.get(parameter) : List.of();
    }

    private List<Token> expandedArgument(int parameter) {
        List<Token> tokens = expanded.get(parameter);
        if (tokens == null) {
            tokens = expander.expandAll(argument(parameter));
            expanded.set(parameter, tokens);
        }
        return tokens;
    }

    private void join(List<Token> out, List<Token> right, int at) {
        int parameter = macro.parameterAt[at];
        boolean isRest = macro.variadic && parameter == macro.parameters.size() - 1;
        if (isRest && out.getLast().is(TokenKind.COMMA)) {
            // GNU C: ", ## __VA_ARGS__" loses its comma when the variable arguments are left out.
            boolean absent = parameter >= arguments.size() || (parameter == 0 && right.isEmpty());
            if (absent) out.removeLast();
            out.addAll(right);
        } else if (!right.isEmpty()) {
            paste(out, right.getFirst(), spanOf(macro.body[at - 1]));
            appendRest(out, right);
        }
    }

    private void appendRest(List<Token> out, List<Token> operand) {
        if (operand.size() > 1) expander.charge(operand.size(), expansion.use());
        for (int i = 1; i < operand.size(); i++) out.add(operand.get(i));
    }

    private void paste(List<Token> out, Token right, Span span) {
        Token left = out.getLast();
        String text = left.text().concat(right.text());
        expander.charge(text.length() / 8, expansion.use());
        TokenKind kind =
                left.is(TokenKind.IDENTIFIER) && right.is(TokenKind.IDENTIFIER)
                        ? TokenKind.IDENTIFIER
                        : kindOf(text);
        if (kind == TokenKind.OTHER) {
            diagnostics.error(span, "pasting gives '" + text + "', which is not one token");
            out.add(right);
        } else {
            out.set(out.size() - 1, new Token(kind, text, span, left.flags() & Token.SPACE_BEFORE));
        }
    }

    private TokenKind kindOf(String text) {
        if (text.startsWith("/*")) return TokenKind.OTHER;
        Token token = new Lexer(Source.of("<pasted>", text), diagnostics).next();
        return token.text().length() == text.length() ? token.kind() : TokenKind.OTHER;
    }
}
