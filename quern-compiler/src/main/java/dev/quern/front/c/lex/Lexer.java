package dev.quern.front.c.lex;

import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Source;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Reads the preprocessing tokens of one source, on demand. */
public final class Lexer {
    private final LogicalText logical;
    private final char[] text;
    private final int length;
    private final @Nullable Vocabulary shared;
    private final Diagnostics diagnostics;
    private Source source;
    private int position;
    private boolean hasEscapes;
    private int flags = Token.LINE_START;

    public Lexer(Source source, Diagnostics diagnostics) {
        this(source, null, diagnostics);
    }

    /** With a vocabulary, the lexer interns words and counts tokens towards the program's limit. */
    public Lexer(Source source, @Nullable Vocabulary shared, Diagnostics diagnostics) {
        this.shared = shared;
        this.source = source;
        this.diagnostics = diagnostics;
        logical = new LogicalText(source.text());
        text = logical.chars;
        length = logical.length;
    }

    /** The next token; at the end of the text, {@code END} every time. */
    public Token next() {
        skipBlanks();
        while (text[position] == '\n') {
            position++;
            flags = Token.LINE_START | Token.SPACE_BEFORE;
            skipBlanks();
        }
        return token();
    }

    /** The tokens that remain on the current line. */
    public List<Token> restOfLine() {
        var tokens = new ArrayList<Token>();
        while (!atLineEnd()) tokens.add(token());
        return tokens;
    }

    public boolean atLineEnd() {
        skipBlanks();
        return position >= length || text[position] == '\n';
    }

    /** Passes over text without making tokens, to the next {@code #} that opens a line, or END. */
    public Token nextDirective() {
        while (true) {
            if (atLineEnd()) {
                if (position >= length) return token();
                position++;
                flags = Token.LINE_START;
            } else if ((flags & Token.LINE_START) != 0
                    && (text[position] == '#' || text[position] == '%')) {
                Token first = token();
                if (first.is(TokenKind.HASH)) return first;
            } else {
                flags = 0;
                skipCode();
            }
        }
    }

    /** Gives the line after the current one another number and file name. */
    public void renumber(String name, int line) {
        source = source.renumbered(name, logical.sourceOffset(position), line - 1);
    }

    public Source source() {
        return source;
    }

    /** Stops before anything that may start a comment or end the line. */
    private void skipCode() {
        do {
            char c = text[position++];
            if (c == '"' || c == '\'') quoted(c);
        } while (position < length && text[position] != '\n' && text[position] != '/');
    }

    private void skipBlanks() {
        while (position < length) {
            char c = text[position];
            if (c == ' ' || (c < ' ' && isBlankControl(c)) || (c > '~' && isWideBlank(c))) {
                position++;
            } else if (c == '/' && text[position + 1] == '/') {
                while (position < length && text[position] != '\n') position++;
            } else if (c == '/' && text[position + 1] == '*') {
                skipBlockComment();
            } else {
                return;
            }
            flags |= Token.SPACE_BEFORE;
        }
    }

    private static boolean isBlankControl(char c) {
        return c == '\t' || c == '\f' || c == 0x0B || c == 0;
    }

    /** A byte order mark comes up in the middle of files that were joined. */
    private static boolean isWideBlank(char c) {
        return Character.isSpaceChar(c) || c == 0xFEFF;
    }

    private void skipBlockComment() {
        int at = position + 2;
        while (at < length && (text[at] != '*' || text[at + 1] != '/')) at++;
        if (at >= length) {
            Span opening = span(position, position + 2);
            throw diagnostics.fatal(Diagnostic.error(opening, "unterminated comment"));
        }
        position = at + 2;
    }

    private Token token() {
        int start = position;

        TokenKind kind = position >= length ? TokenKind.END : scan();
        // Only digraphs are not spelt as their kind is.
        boolean fixed = kind.isPunctuator() && kind.spelling().charAt(0) == text[start];
        String spelling = fixed ? kind.spelling() : spelling(start);
        var token = new Token(kind, spelling, span(start, position), flags);
        if (shared != null) shared.count(1, token.span(), diagnostics);
        flags = 0;
        return token;
    }

    private String spelling(int start) {
        if (hasEscapes) return unescapedName(start);
        return shared != null
                ? shared.word(text, start, position)
                : new String(text, start, position - start);
    }

    private Span span(int start, int end) {
        int from = logical.sourceOffset(start);
        return new Span(
                source, from, end == start ? from : logical.sourceOffset(end - 1) + 1, null);
    }

    private TokenKind scan() {
        char c = text[position++];
        if (isDigit(c) || (c == '.' && isDigit(text[position]))) return number();
        if (isLetter(c) || (c == '\\' && universalLetter(position - 1) != 0)) {
            position--;
            return name();
        }
        return c == '"' || c == '\'' ? quoted(c) : punctuator(c);
    }

    private TokenKind name() {
        while (true) {
            while (isLetter(text[position]) || isDigit(text[position])) position++;
            if (text[position] != '\\' || universalLetter(position) == 0)
                return TokenKind.IDENTIFIER;
            hasEscapes = true;
            position += escapeLength(position);
        }
    }

    private int escapeLength(int backslash) {
        return text[backslash + 1] == 'u' ? 6 : 10;
    }

    /** The letter that a universal character name at a backslash stands for, or 0. */
    private char universalLetter(int backslash) {
        if (Character.toLowerCase(text[backslash + 1]) != 'u') return 0;
        int code = 0;
        for (int at = backslash + 2; at < backslash + escapeLength(backslash); at++) {
            int digit = Character.digit(text[at], 16);
            code = code * 16 + digit;
            if (digit < 0 || code > Character.MAX_VALUE) return 0;
        }
        return code > '~' && isLetter((char) code) ? (char) code : 0;
    }

    private String unescapedName(int start) {
        hasEscapes = false;
        var name = new StringBuilder();
        for (int at = start; at < position; at += text[at] == '\\' ? escapeLength(at) : 1)
            name.append(text[at] == '\\' ? universalLetter(at) : text[at]);
        return name.toString();
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || c == '_'
                || c == '$'
                || (c > '~' && Character.isLetter(c));
    }

    private TokenKind number() {
        while (true) {
            char c = text[position];
            boolean sign = (c == '+' || c == '-') && "eEpP".indexOf(text[position - 1]) >= 0;
            if (!isDigit(c) && !isLetter(c) && c != '.' && !sign) return TokenKind.NUMBER;
            position++;
        }
    }

    private TokenKind quoted(char quote) {
        while (position < length && text[position] != '\n') {
            char c = text[position++];
            if (c == quote) return quote == '"' ? TokenKind.STRING : TokenKind.CHARACTER;
            if (c == '\\' && position < length && text[position] != '\n') position++;
        }
        return TokenKind.OTHER;
    }

    private TokenKind punctuator(char c) {
        return switch (c) {
            case '(' -> TokenKind.LEFT_PAREN;
            case ')' -> TokenKind.RIGHT_PAREN;
            case '[' -> TokenKind.LEFT_BRACKET;
            case ']' -> TokenKind.RIGHT_BRACKET;
            case '{' -> TokenKind.LEFT_BRACE;
            case '}' -> TokenKind.RIGHT_BRACE;
            case ',' -> TokenKind.COMMA;
            case ';' -> TokenKind.SEMICOLON;
            case '~' -> TokenKind.TILDE;
            case '?' -> TokenKind.QUESTION;
            case ':' -> accept('>') ? TokenKind.RIGHT_BRACKET : TokenKind.COLON;
            case '.' -> accept('.', '.') ? TokenKind.ELLIPSIS : TokenKind.DOT;
            case '#' -> accept('#') ? TokenKind.HASH_HASH : TokenKind.HASH;
            case '=' -> accept('=') ? TokenKind.EQUAL_EQUAL : TokenKind.EQUAL;
            case '!' -> accept('=') ? TokenKind.BANG_EQUAL : TokenKind.BANG;
            case '*' -> accept('=') ? TokenKind.STAR_EQUAL : TokenKind.STAR;
            case '/' -> accept('=') ? TokenKind.SLASH_EQUAL : TokenKind.SLASH;
            case '^' -> accept('=') ? TokenKind.CARET_EQUAL : TokenKind.CARET;
            case '&' ->
                    accept('&')
                            ? TokenKind.AMP_AMP
                            : accept('=') ? TokenKind.AMP_EQUAL : TokenKind.AMP;
            case '|' ->
                    accept('|')
                            ? TokenKind.PIPE_PIPE
                            : accept('=') ? TokenKind.PIPE_EQUAL : TokenKind.PIPE;
            case '+' ->
                    accept('+')
                            ? TokenKind.PLUS_PLUS
                            : accept('=') ? TokenKind.PLUS_EQUAL : TokenKind.PLUS;
            case '-' -> afterMinus();
            case '%' -> afterPercent();
            case '<' -> afterLess();
            case '>' -> afterGreater();
            default -> {
                if (Character.isLowSurrogate(text[position])) position++;
                yield TokenKind.OTHER;
            }
        };
    }

    private TokenKind afterMinus() {
        if (accept('>')) return TokenKind.ARROW;
        return accept('-')
                ? TokenKind.MINUS_MINUS
                : accept('=') ? TokenKind.MINUS_EQUAL : TokenKind.MINUS;
    }

    private TokenKind afterPercent() {
        if (accept(':')) return accept('%', ':') ? TokenKind.HASH_HASH : TokenKind.HASH;
        return accept('>')
                ? TokenKind.RIGHT_BRACE
                : accept('=') ? TokenKind.PERCENT_EQUAL : TokenKind.PERCENT;
    }

    private TokenKind afterLess() {
        if (accept('<')) return accept('=') ? TokenKind.SHIFT_LEFT_EQUAL : TokenKind.SHIFT_LEFT;
        if (accept(':')) return TokenKind.LEFT_BRACKET;
        return accept('%')
                ? TokenKind.LEFT_BRACE
                : accept('=') ? TokenKind.LESS_EQUAL : TokenKind.LESS;
    }

    private TokenKind afterGreater() {
        if (accept('>')) return accept('=') ? TokenKind.SHIFT_RIGHT_EQUAL : TokenKind.SHIFT_RIGHT;
        return accept('=') ? TokenKind.GREATER_EQUAL : TokenKind.GREATER;
    }

    private boolean accept(char c) {
        if (text[position] != c) return false;
        position++;
        return true;
    }

    private boolean accept(char first, char second) {
        if (text[position] != first || text[position + 1] != second) return false;
        position += 2;
        return true;
    }
}
