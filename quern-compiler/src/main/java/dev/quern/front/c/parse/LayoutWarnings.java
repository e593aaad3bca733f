package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Statement;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;
import dev.quern.source.Warning;

/** Warns of statements whose layout says one thing and whose grammar another. */
final class LayoutWarnings {
    private final TokenStream in;
    private final Diagnostics diagnostics;

    LayoutWarnings(TokenStream in, Diagnostics diagnostics) {
        this.in = in;
        this.diagnostics = diagnostics;
    }

    /**
     * Looks at the body, just parsed, of an {@code if}, {@code for} or {@code while}.
     *
     * @param close the parenthesis before the body
     * @param first the body's first token
     */
    void unbraced(Token keyword, Token close, Token first, Statement body) {
        if (in.keyword() == Keyword.ELSE || keyword.span().expansion() != null) return;
        if (first.is(TokenKind.SEMICOLON)) {
            // A loop may do all its work in its head.
            boolean meantABody =
                    keyword.is("if")
                            || in.at(TokenKind.LEFT_BRACE)
                            || (keyword.has(Token.LINE_START) && isIndentedUnder(keyword));
            if (meantABody && areNeighbours(close.span(), first.span())) {
                String message = "this ';' is the whole body of the '" + keyword + "'";
                diagnostics.add(
                        Diagnostic.warning(Warning.EMPTY_BODY, first.span(), message)
                                .help("remove it, or write '{}' if no body is meant"));
            }
        } else if (body instanceof Statement.If inner
                && keyword.is("if")
                && (inner.otherwise() != null || inner.arms().size() > 1)) {
            diagnostics.add(
                    Diagnostic.warning(
                                    Warning.DANGLING_ELSE,
                                    first.span(),
                                    "the 'else' belongs to this 'if', not to the outer one")
                            .help("put braces around the inner 'if'"));
        } else if (diagnostics.mayGive(Warning.MISLEADING_INDENTATION)
                && isIndentedUnder(keyword)
                && in.span().column() == first.span().column()) {
            diagnostics.warning(
                    Warning.MISLEADING_INDENTATION,
                    in.span(),
                    "this statement is indented as if it were part of the '" + keyword + "'");
        }
    }

    /** Whether only spaces stand between two tokens: no line end, and no macro that vanished. */
    private static boolean areNeighbours(Span a, Span b) {
        if (a.expansion() != null || b.expansion() != null || a.source() != b.source())
            return false;
        return a.line() == b.line()
                && a.end() <= b.start()
                && a.source().text().substring(a.end(), b.start()).isBlank();
    }

    /** Whether the next statement starts a line, with the keyword's indentation and more. */
    private boolean isIndentedUnder(Token keyword) {
        if (!in.peek().has(Token.LINE_START)
                || in.at(TokenKind.RIGHT_BRACE)
                || in.span().source() != keyword.span().source()) return false;
        String outer = indentation(keyword.span());
        String inner = indentation(in.span());
        return inner.length() > outer.length() && inner.startsWith(outer);
    }

    private static String indentation(Span span) {
        String line = span.source().lineText(span.start());
        return line.substring(0, line.length() - line.stripLeading().length());
    }
}
