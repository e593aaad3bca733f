package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;

import java.util.List;

/** Conversions between tokens and the text of string literals. */
final class Spellings {
    private Spellings() {}

    /** The tokens as written, with one space wherever there was any. */
    static String join(List<Token> tokens) {
        return spell(tokens, false);
    }

    /** The string literal that {@code #} makes of an argument. */
    static String stringify(List<Token> tokens) {
        return '"' + spell(tokens, true) + '"';
    }

    private static String spell(List<Token> tokens, boolean escaped) {
        var text = new StringBuilder();
        for (Token token : tokens) {
            if (!text.isEmpty() && token.has(Token.SPACE_BEFORE)) text.append(' ');
            boolean literal = token.is(TokenKind.STRING) || token.is(TokenKind.CHARACTER);
            text.append(escaped && literal ? escape(token.text()) : token.text());
        }
        return text.toString();
    }

    static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"");
    }

    /** The inside of a string literal, with escaped quotes and backslashes made plain. */
    static String unquote(Token string) {
        String quoted = string.text();
        var text = new StringBuilder();
        for (int i = 1; i < quoted.length() - 1; i++) {
            char next = quoted.charAt(i + 1);
            if (quoted.charAt(i) == '\\' && (next == '\\' || next == '"')) i++;
            text.append(quoted.charAt(i));
        }
        return text.toString();
    }
}
