package dev.quern.ir.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;
import dev.quern.source.Span;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** A cursor over the tokens of LLVM's text. The first error ends the reading. */
final class Lexer {
    private static final int MAX_NESTING = 200;

    enum Kind {
        /** A keyword, type, number or bare label. */
        WORD,
        STRING,
        /** {@code %name} */
        LOCAL,
        /** {@code @name} */
        GLOBAL,
        /** {@code !name} or {@code !7} */
        METADATA,
        /** {@code #7} */
        GROUP,
        PUNCTUATION,
        END
    }

    private final Source source;
    private final String text;
    private Kind kind = Kind.END;
    private int start;
    private int end;
    private int previousEnd;
    private int nesting;

    Lexer(Source source) {
        this.source = source;
        text = source.text();
        seek(0);
    }

    Kind kind() {
        return kind;
    }

    /** Where the current token starts. */
    int offset() {
        return start;
    }

    /** Goes to the first token at or after an offset. */
    void seek(int offset) {
        previousEnd = end;
        start = skipSpace(offset);
        end = start;
        if (start == text.length()) {
            kind = Kind.END;
            return;
        }
        char c = text.charAt(start);
        boolean named =
                start + 1 < text.length() && Characters.isNameCharacter(text.charAt(start + 1));
        kind =
                switch (c) {
                    case '"' -> Kind.STRING;
                    case '%' -> Kind.LOCAL;
                    case '@' -> Kind.GLOBAL;
                    case '#' -> Kind.GROUP;
                    case '!' -> named ? Kind.METADATA : Kind.PUNCTUATION;
                    default -> Characters.isNameCharacter(c) ? Kind.WORD : Kind.PUNCTUATION;
                };
        end = kind == Kind.PUNCTUATION ? start + 1 : endOfName(contentStart());
    }

    private int skipSpace(int offset) {
        int at = offset;
        while (at < text.length()
                && (text.charAt(at) == ';' || Character.isWhitespace(text.charAt(at)))) {
            at = text.charAt(at) == ';' ? endOfLine(at) : at + 1;
        }
        return at;
    }

    private int endOfLine(int offset) {
        int found = text.indexOf('\n', offset);
        return found < 0 ? text.length() : found;
    }

    private int contentStart() {
        return kind == Kind.WORD || kind == Kind.STRING ? start : start + 1;
    }

    private int endOfName(int from) {
        if (kind != Kind.WORD && text.startsWith("\"", from)) {
            int quote = text.indexOf('"', from + 1);
            if (quote < 0) throw error("this string has no closing quote");
            return quote + 1;
        }
        int at = from;
        while (at < text.length()
                && (Characters.isNameCharacter(text.charAt(at)) || isExponentSign(at))) at++;
        return at;
    }

    private boolean isExponentSign(int at) {
        return kind == Kind.WORD && text.charAt(at) == '+';
    }

    void next() {
        seek(end);
    }

    /** Goes to the first token of the next line. */
    void skipLine() {
        seek(endOfLine(start));
    }

    /** Whether the current token is the first on its line. */
    boolean startsLine() {
        int at = start;
        while (at > 0 && (text.charAt(at - 1) == ' ' || text.charAt(at - 1) == '\t')) at--;
        return at == 0 || text.charAt(at - 1) == '\n';
    }

    /** Whether this character comes straight after the current token. */
    boolean touches(char c) {
        return end < text.length() && text.charAt(end) == c;
    }

    boolean at(String token) {
        return end - start == token.length() && text.startsWith(token, start);
    }

    boolean accept(String token) {
        if (!at(token)) return false;
        next();
        return true;
    }

    void expect(String token) {
        if (!accept(token)) throw expected("'" + token + "'");
    }

    /** Accepts a comma, unless metadata follows it. */
    boolean acceptSeparator() {
        return at(",") && !text.startsWith("!", skipSpace(end)) && accept(",");
    }

    /** Whether the current name is a number, such as {@code %7}. */
    boolean isNumbered() {
        return contentStart() < end && Characters.isDigit(text.charAt(contentStart()));
    }

    /** The current token without its sigil, quotes and escapes. */
    String value() {
        int from = contentStart();
        if (from == end || text.charAt(from) != '"') return text.substring(from, end);
        String value = new String(bytes(), UTF_8);
        if (kind != Kind.STRING && value.indexOf(0) >= 0) throw error("a name cannot hold a NUL");
        return value;
    }

    /** The bytes of the current quoted token. */
    byte[] bytes() {
        var out = new ByteArrayOutputStream();
        int at = contentStart() + 1;
        while (at < end - 1) {
            int escape = text.indexOf('\\', at, end - 1);
            out.writeBytes(text.substring(at, escape < 0 ? end - 1 : escape).getBytes(UTF_8));
            if (escape < 0) break;
            boolean doubled = text.charAt(escape + 1) == '\\';
            if (!doubled && !(isHex(escape + 1) && isHex(escape + 2))) {
                throw error(escape, "a backslash needs two hexadecimal digits after it");
            }
            out.write(doubled ? '\\' : HexFormat.fromHexDigits(text, escape + 1, escape + 3));
            at = escape + (doubled ? 2 : 3);
        }
        return out.toByteArray();
    }

    private boolean isHex(int at) {
        return HexFormat.isHexDigit(text.charAt(at));
    }

    /** Consumes a token of this kind, and gives its value. */
    String take(Kind wanted, String what) {
        if (kind != wanted) throw expected(what);
        String value = value();
        next();
        return value;
    }

    /** Consumes an integer, which may be written with or without a sign. */
    long integer() {
        try {
            String digits = text.substring(start, end);
            long value =
                    digits.startsWith("-")
                            ? Long.parseLong(digits)
                            : Long.parseUnsignedLong(digits);
            next();
            return value;
        } catch (NumberFormatException _) {
            throw expected("an integer of at most 64 bits");
        }
    }

    long integer(long least, long greatest, String what) {
        int at = start;
        long value = integer();
        if (value >= least && value <= greatest) return value;
        throw error(at, what + " must be from " + least + " to " + greatest);
    }

    /** Skips from an opening bracket past the one that closes it. */
    void skipBrackets(String open, String close) {
        int opened = start;
        expect(open);
        for (int depth = 1; depth > 0; next()) {
            if (kind == Kind.END) throw error(opened, "this '" + open + "' is never closed");
            depth += at(open) ? 1 : at(close) ? -1 : 0;
        }
    }

    /** Skips a token, or all of a bracketed run if the token opens one. */
    void skipItem() {
        if (at("(")) skipBrackets("(", ")");
        else if (at("<")) skipBrackets("<", ">");
        else if (at("[")) skipBrackets("[", "]");
        else if (at("{")) skipBrackets("{", "}");
        else next();
    }

    /** Marks the start of a recursive production, which {@link #leave} ends. */
    void enter() {
        if (++nesting > MAX_NESTING)
            throw error("this is nested more than " + MAX_NESTING + " deep");
    }

    void leave() {
        nesting--;
    }

    BuildException expected(String what) {
        if (kind == Kind.END) return error(previousEnd, "expected " + what + ", but the file ends");
        return error("expected " + what);
    }

    BuildException error(String message) {
        return new BuildException(Diagnostic.error(new Span(source, start, end), message));
    }

    BuildException error(int offset, String message) {
        return new BuildException(Diagnostic.error(ModuleSyntax.span(source, offset), message));
    }
}
