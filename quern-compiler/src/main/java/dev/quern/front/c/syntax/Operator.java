package dev.quern.front.c.syntax;

/** The binary operators, apart from assignment and the comma. */
public enum Operator {
    MULTIPLY("*", 10),
    DIVIDE("/", 10),
    REMAINDER("%", 10),
    ADD("+", 9),
    SUBTRACT("-", 9),
    SHIFT_LEFT("<<", 8),
    SHIFT_RIGHT(">>", 8),
    LESS("<", 7),
    GREATER(">", 7),
    LESS_EQUAL("<=", 7),
    GREATER_EQUAL(">=", 7),
    EQUAL("==", 6),
    NOT_EQUAL("!=", 6),
    AND("&", 5),
    XOR("^", 4),
    OR("|", 3),
    LOGICAL_AND("&&", 2),
    LOGICAL_OR("||", 1);

    private final String spelling;
    private final int precedence;

    Operator(String spelling, int precedence) {
        this.spelling = spelling;
        this.precedence = precedence;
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
        return spelling;
    }
}
