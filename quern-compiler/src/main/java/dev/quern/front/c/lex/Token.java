package dev.quern.front.c.lex;

import dev.quern.source.Span;

/**
 * A preprocessing token.
 *
 * @param text the spelling, without line splices
 * @param flags a set of {@link #SPACE_BEFORE}, {@link #LINE_START} and {@link #NO_EXPAND}
 */
public record Token(TokenKind kind, String text, Span span, int flags) {
    /** White space or a comment comes before the token. */
    public static final int SPACE_BEFORE = 1;

    /** The token is the first of its line. */
    public static final int LINE_START = 2;

    /** The token named a macro inside that macro's own expansion, so it is never replaced. */
    public static final int NO_EXPAND = 4;

    public boolean is(TokenKind other) {
        return kind == other;
    }

    /** Whether this is the given identifier or keyword. */
    public boolean is(String word) {
        return kind == TokenKind.IDENTIFIER && text.equals(word);
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** The text, where {@code __name__} counts as {@code name}, as it does for an attribute. */
    public String withoutUnderscores() {
        boolean wrapped = text.length() > 4 && text.startsWith("__") && text.endsWith("__");
        return wrapped ? text.substring(2, text.length() - 2) : text;
    }

    public Token withFlags(int newFlags) {
        return newFlags == flags ? this : new Token(kind, text, span, newFlags);
    }

    @Override
    public String toString() {
        return text;
    }
}
