package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** A position in the tokens. Pragmas may stand between any two, so they are queued separately. */
final class TokenStream {
    /** The words of a pragma that stands before the token at {@code position}. */
    private record Pragma(int position, List<Token> words) {}

    private final Token[] tokens;
    private final Keyword[] keywords;
    private final Deque<Pragma> pragmas = new ArrayDeque<>();
    private final Diagnostics diagnostics;
    private final int last;
    private int position;
    private int lastErrorPosition = -1;
    private int missingBraces;

    /** Reads a list whose last token, an {@code END} or {@code PRAGMA_END}, is never passed. */
    TokenStream(List<Token> input, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        tokens = new Token[input.size()];
        keywords = new Keyword[input.size()];
        int count = 0;
        for (int i = 0; i < input.size(); i++) {
            Token token = input.get(i);
            if (token.is(TokenKind.PRAGMA)) {
                int start = i + 1;
                while (!input.get(i).is(TokenKind.PRAGMA_END)) i++;
                pragmas.add(new Pragma(count, input.subList(start, i + 1)));
            } else {
                keywords[count] =
                        token.is(TokenKind.IDENTIFIER) ? Keyword.of(token.text()) : Keyword.NONE;
                tokens[count++] = token;
                if (token.is(TokenKind.LEFT_BRACE)) missingBraces++;
                if (token.is(TokenKind.RIGHT_BRACE)) missingBraces--;
            }
        }
        last = count - 1;
    }

    Token peek() {
        return tokens[position];
    }

    Token peek(int ahead) {
        return tokens[Math.min(position + ahead, last)];
    }

    Keyword keyword() {
        return keywords[position];
    }

    Keyword keyword(int ahead) {
        return keywords[Math.min(position + ahead, last)];
    }

    Span span() {
        return tokens[position].span();
    }

    int position() {
        return position;
    }

    boolean atEnd() {
        return position == last;
    }

    boolean at(TokenKind kind) {
        return tokens[position].kind() == kind;
    }

    /** Whether a token is an identifier and no keyword. */
    boolean isName(int ahead) {
        return peek(ahead).is(TokenKind.IDENTIFIER) && keyword(ahead) == Keyword.NONE;
    }

    Token next() {
        Token token = tokens[position];
        if (position < last) position++;
        return token;
    }

    boolean accept(TokenKind kind) {
        if (!at(kind)) return false;
        next();
        return true;
    }

    boolean accept(Keyword keyword) {
        if (keyword() != keyword) return false;
        next();
        return true;
    }

    Token expect(TokenKind kind) {
        if (!at(kind)) throw expected("'" + kind.spelling() + "'");
        return next();
    }

    /** Takes the bracket that closes {@code open}. */
    Token close(TokenKind kind, Token open) {
        if (at(kind)) return next();
        report(
                Diagnostic.error(span(), expectation("'" + kind.spelling() + "'"))
                        .note(open.span(), "to match this '" + open.text() + "'"));
        throw new SyntaxError();
    }

    /**
     * Takes a semicolon. If the line or block ends here, parsing goes on as though it were there.
     */
    void semicolon(String after) {
        if (accept(TokenKind.SEMICOLON)) return;
        Span previous = tokens[position - 1].span();
        boolean endsHere = atEnd() || at(TokenKind.RIGHT_BRACE) || span().line() != previous.line();
        if (!endsHere) throw expected("';' after " + after);
        report(Diagnostic.error(previous.origin().after(), "expected ';' after " + after));
    }

    Identifier name(String what) {
        if (!isName(0)) throw expected(what);
        Token token = next();
        return new Identifier(token.text(), token.span());
    }

    SyntaxError expected(String what) {
        return fail(expectation(what));
    }

    private String expectation(String what) {
        String found = atEnd() ? peek().kind().spelling() : "'" + peek().text() + "'";
        return "expected %s, found %s%s"
                .formatted(what, keyword() == Keyword.NONE ? "" : "the keyword ", found);
    }

    /** Reports an error at the current token, and returns the exception to throw. */
    SyntaxError fail(String message) {
        report(Diagnostic.error(span(), message));
        return new SyntaxError();
    }

    /** Reports an error, unless an inner construct has already failed at the same token. */
    void report(Diagnostic error) {
        if (position != lastErrorPosition) diagnostics.add(error);
        lastErrorPosition = position;
    }

    /** Suppresses an error at the current token, as a cascade from the previous one. */
    void excuse() {
        lastErrorPosition = position;
    }

    void rewind(int earlier) {
        position = earlier;
    }

    /** Whether the program opens more braces than it closes. */
    boolean lacksClosingBrace() {
        return missingBraces > 0;
    }

    /** Whether the program closes more braces than it opens. */
    boolean lacksOpeningBrace() {
        return missingBraces < 0;
    }

    /** The words of the next pragma that has been reached and not yet taken, or null. */
    @Nullable List<Token> takePragma() {
        Pragma first = pragmas.peek();
        return first != null && first.position() <= position ? pragmas.remove().words() : null;
    }

    /** Skips a bracket, its contents and its partner. */
    void skipGroup() {
        int depth = 0;
        do {
            switch (next().kind()) {
                case LEFT_PAREN, LEFT_BRACKET, LEFT_BRACE -> depth++;
                case RIGHT_PAREN, RIGHT_BRACKET, RIGHT_BRACE -> depth--;
                default -> {}
            }
        } while (depth > 0 && !atEnd());
    }

    /**
     * Moves past the broken statement or declaration that began at {@code start}, noting the names
     * in it. It ends at a semicolon or with a block, and always before the enclosing block's brace.
     */
    void recover(int start, Set<String> skippedNames) {
        int failure = position;
        int braces = 0;
        int headerSemicolons = keywords[start] == Keyword.FOR ? 2 : 0;
        int parentheses = 0;
        position = start;
        while (!atEnd() && !(at(TokenKind.RIGHT_BRACE) && braces == 0 && position >= failure)) {
            if (isName(0)) skippedNames.add(peek().text());
            TokenKind kind = next().kind();
            if (kind == TokenKind.LEFT_BRACE) braces++;
            if (kind == TokenKind.RIGHT_BRACE && braces > 0) braces--;
            if (kind == TokenKind.LEFT_PAREN) parentheses++;
            if (kind == TokenKind.RIGHT_PAREN && --parentheses == 0) headerSemicolons = 0;
            if (braces > 0) continue;
            boolean ends =
                    kind == TokenKind.SEMICOLON
                            ? headerSemicolons-- <= 0
                            : kind == TokenKind.RIGHT_BRACE && !continuesAfterBrace(start);
            if (ends && position > failure && keyword() != Keyword.ELSE) break;
        }
        if (atEnd()) excuse();
    }

    private boolean continuesAfterBrace(int start) {
        if (keywords[start] == Keyword.TYPEDEF || keywords[start] == Keyword.DO) return true;
        return at(TokenKind.SEMICOLON) || at(TokenKind.COMMA) || at(TokenKind.RIGHT_PAREN);
    }
}
