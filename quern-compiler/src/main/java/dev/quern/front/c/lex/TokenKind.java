package dev.quern.front.c.lex;

/** The kinds of preprocessing token (C99 6.4). */
public enum TokenKind {
    /** A name or a keyword. */
    IDENTIFIER("identifier"),
    /** A preprocessing number, which may or may not be a valid constant. */
    NUMBER("number"),
    /** A character constant, with its quotes and escapes as written. */
    CHARACTER("character constant"),
    /** A string literal, with its quotes and escapes as written. */
    STRING("string literal"),
    LEFT_PAREN("("),
    RIGHT_PAREN(")"),
    LEFT_BRACKET("["),
    RIGHT_BRACKET("]"),
    LEFT_BRACE("{"),
    RIGHT_BRACE("}"),
    DOT("."),
    ARROW("->"),
    PLUS_PLUS("++"),
    MINUS_MINUS("--"),
    AMP("&"),
    STAR("*"),
    PLUS("+"),
    MINUS("-"),
    TILDE("~"),
    BANG("!"),
    SLASH("/"),
    PERCENT("%"),
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    LESS("<"),
    GREATER(">"),
    LESS_EQUAL("<="),
    GREATER_EQUAL(">="),
    EQUAL_EQUAL("=="),
    BANG_EQUAL("!="),
    CARET("^"),
    PIPE("|"),
    AMP_AMP("&&"),
    PIPE_PIPE("||"),
    QUESTION("?"),
    COLON(":"),
    SEMICOLON(";"),
    ELLIPSIS("..."),
    EQUAL("="),
    STAR_EQUAL("*="),
    SLASH_EQUAL("/="),
    PERCENT_EQUAL("%="),
    PLUS_EQUAL("+="),
    MINUS_EQUAL("-="),
    SHIFT_LEFT_EQUAL("<<="),
    SHIFT_RIGHT_EQUAL(">>="),
    AMP_EQUAL("&="),
    CARET_EQUAL("^="),
    PIPE_EQUAL("|="),
    COMMA(","),
    HASH("#"),
    HASH_HASH("##"),
    /** A character that starts no token, or a quote that is never closed. */
    OTHER("stray character"),
    /** Opens a pragma meant for the parser. Its words follow, up to {@link #PRAGMA_END}. */
    PRAGMA("#pragma"),
    PRAGMA_END("end of pragma"),
    END("end of input");

    private final String spelling;

    TokenKind(String spelling) {
        this.spelling = spelling;
    }

    public boolean isPunctuator() {
        return ordinal() >= LEFT_PAREN.ordinal() && ordinal() <= HASH_HASH.ordinal();
    }

    /** The text of a punctuator, or a description of any other kind. */
    public String spelling() {
        return spelling;
    }
}
