package dev.quern.front.c.lex;

import org.jspecify.annotations.Nullable;

import java.util.EnumMap;
import java.util.Map;

/** The binary operators, apart from assignment and the comma. */
public enum Operator {
    MULTIPLY(10, TokenKind.STAR, TokenKind.STAR_EQUAL),
    DIVIDE(10, TokenKind.SLASH, TokenKind.SLASH_EQUAL),
    REMAINDER(10, TokenKind.PERCENT, TokenKind.PERCENT_EQUAL),
    ADD(9, TokenKind.PLUS, TokenKind.PLUS_EQUAL),
    SUBTRACT(9, TokenKind.MINUS, TokenKind.MINUS_EQUAL),
    SHIFT_LEFT(8, TokenKind.SHIFT_LEFT, TokenKind.SHIFT_LEFT_EQUAL),
    SHIFT_RIGHT(8, TokenKind.SHIFT_RIGHT, TokenKind.SHIFT_RIGHT_EQUAL),
    LESS(7, TokenKind.LESS, null),
    GREATER(7, TokenKind.GREATER, null),
    LESS_EQUAL(7, TokenKind.LESS_EQUAL, null),
    GREATER_EQUAL(7, TokenKind.GREATER_EQUAL, null),
    EQUAL(6, TokenKind.EQUAL_EQUAL, null),
    NOT_EQUAL(6, TokenKind.BANG_EQUAL, null),
    AND(5, TokenKind.AMP, TokenKind.AMP_EQUAL),
    XOR(4, TokenKind.CARET, TokenKind.CARET_EQUAL),
    OR(3, TokenKind.PIPE, TokenKind.PIPE_EQUAL),
    LOGICAL_AND(2, TokenKind.AMP_AMP, null),
    LOGICAL_OR(1, TokenKind.PIPE_PIPE, null);

    private static final Map<TokenKind, Operator> BY_TOKEN = new EnumMap<>(TokenKind.class);

    static {
        for (Operator operator : values()) {
            BY_TOKEN.put(operator.token, operator);
            if (operator.assignment != null) BY_TOKEN.put(operator.assignment, operator);
        }
    }

    private final int precedence;
    private final TokenKind token;
    private final @Nullable TokenKind assignment;

    Operator(int precedence, TokenKind token, @Nullable TokenKind assignment) {
        this.precedence = precedence;
        this.token = token;
        this.assignment = assignment;
    }

    /** The operator that a token spells, or null. */
    public static @Nullable Operator of(TokenKind kind) {
        Operator operator = BY_TOKEN.get(kind);
        return operator != null && operator.token == kind ? operator : null;
    }

    /** The operator of a compound assignment such as {@code +=}, or null. */
    public static @Nullable Operator ofAssignment(TokenKind kind) {
        return of(kind) == null ? BY_TOKEN.get(kind) : null;
    }

    /** From 1 up; higher binds tighter. */
    public int precedence() {
        return precedence;
    }

    public boolean isShift() {
        return this == SHIFT_LEFT || this == SHIFT_RIGHT;
    }

    public boolean isComparison() {
        return precedence == LESS.precedence || precedence == EQUAL.precedence;
    }

    public boolean isLogical() {
        return this == LOGICAL_AND || this == LOGICAL_OR;
    }

    public boolean needsIntegers() {
        return this == REMAINDER || this == AND || this == XOR || this == OR || isShift();
    }

    @Override
    public String toString() {
        return token.spelling();
    }
}
