package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Operator;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.source.Diagnostics;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import java.util.List;
import java.util.Locale;

/** Evaluates the expression of an {@code #if} in 64-bit arithmetic (C99 6.10.1). */
final class Condition {

    private record Value(long bits, boolean unsigned) {
        static Value of(boolean truth) {
            return new Value(truth ? 1 : 0, false);
        }

        boolean isTrue() {
            return bits != 0;
        }
    }

    /** Unwinds the descent from a fault that has been reported. */
    private static final class Malformed extends Exception {
        private static final long serialVersionUID = 1;
    }

    private final List<Token> tokens;
    private final Token end;
    private final Diagnostics diagnostics;
    private int position;
    private int nesting;

    private Condition(List<Token> tokens, Span directive, Diagnostics diagnostics) {
        this.tokens = tokens;
        this.diagnostics = diagnostics;
        Span last = tokens.isEmpty() ? directive : tokens.getLast().span();
        end = new Token(TokenKind.END, "", last.after(), 0);
    }

    /** Whether an expanded line is true. A malformed one is reported, and counts as false. */
    static boolean holds(List<Token> tokens, Span directive, Diagnostics diagnostics) {
        var condition = new Condition(tokens, directive, diagnostics);
        try {
            Value value = condition.expression(true);
            Token extra = condition.peek();
            if (extra.is(TokenKind.END)) return value.isTrue();
            diagnostics.error(
                    extra.span(), "expected an operator before '" + extra + "' in the condition");
            return false;
        } catch (Malformed _) {
            return false;
        }
    }

    private Token peek() {
        return position < tokens.size() ? tokens.get(position) : end;
    }

    private boolean accept(TokenKind kind) {
        if (!peek().is(kind)) return false;
        position++;
        return true;
    }

    private void expect(TokenKind kind) throws Malformed {
        if (!accept(kind))
            throw fault(peek(), "expected '" + kind.spelling() + "' in the condition");
    }

    private Malformed fault(Token token, String message) {
        diagnostics.error(token.span(), message);
        return new Malformed();
    }

    private void descend() throws Malformed {
        if (++nesting > Limits.MACRO_NESTING)
            throw fault(
                    peek(),
                    "the condition nests more than " + Limits.MACRO_NESTING + " levels deep");
    }

    // An operand that is not "live" is parsed but may divide by zero, as in 0 && 1 / 0.
    private Value expression(boolean live) throws Malformed {
        Value value = conditional(live);
        while (accept(TokenKind.COMMA)) value = conditional(live);
        return value;
    }

    private Value conditional(boolean live) throws Malformed {
        Value test = binary(1, live);
        if (!accept(TokenKind.QUESTION)) return test;
        descend();
        Value then = expression(live && test.isTrue());
        expect(TokenKind.COLON);
        Value otherwise = conditional(live && !test.isTrue());
        nesting--;
        return new Value(
                (test.isTrue() ? then : otherwise).bits, then.unsigned || otherwise.unsigned);
    }

    private Value binary(int lowest, boolean live) throws Malformed {
        Value left = unary(live);
        while (precedence(peek().kind()) >= lowest) {
            Token operator = tokens.get(position++);
            boolean decided = operator.is(left.isTrue() ? TokenKind.PIPE_PIPE : TokenKind.AMP_AMP);
            Value right = binary(precedence(operator.kind()) + 1, live && !decided);
            if ((operator.is(TokenKind.SLASH) || operator.is(TokenKind.PERCENT))
                    && !right.isTrue()) {
                if (live) throw fault(operator, "division by zero in the condition");
                right = new Value(1, right.unsigned);
            }
            left = apply(operator.kind(), left, right);
        }
        return left;
    }

    private static int precedence(TokenKind kind) {
        Operator operator = Operator.of(kind);
        return operator == null ? 0 : operator.precedence();
    }

    private static Value apply(TokenKind operator, Value left, Value right) {
        long a = left.bits;
        long b = right.bits;
        boolean unsigned = left.unsigned || right.unsigned;
        int order = unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b);
        boolean shiftsOut = b < 0 || b >= Long.SIZE;
        return switch (operator) {
            case STAR -> new Value(a * b, unsigned);
            case SLASH -> new Value(unsigned ? Long.divideUnsigned(a, b) : a / b, unsigned);
            case PERCENT -> new Value(unsigned ? Long.remainderUnsigned(a, b) : a % b, unsigned);
            case PLUS -> new Value(a + b, unsigned);
            case MINUS -> new Value(a - b, unsigned);
            case SHIFT_LEFT -> new Value(shiftsOut ? 0 : a << b, left.unsigned);
            case SHIFT_RIGHT ->
                    left.unsigned
                            ? new Value(shiftsOut ? 0 : a >>> b, true)
                            : new Value(a >> (shiftsOut ? Long.SIZE - 1 : b), false);
            case LESS -> Value.of(order < 0);
            case GREATER -> Value.of(order > 0);
            case LESS_EQUAL -> Value.of(order <= 0);
            case GREATER_EQUAL -> Value.of(order >= 0);
            case EQUAL_EQUAL -> Value.of(order == 0);
            case BANG_EQUAL -> Value.of(order != 0);
            case AMP -> new Value(a & b, unsigned);
            case CARET -> new Value(a ^ b, unsigned);
            case PIPE -> new Value(a | b, unsigned);
            case AMP_AMP -> Value.of(a != 0 && b != 0);
            case PIPE_PIPE -> Value.of(a != 0 || b != 0);
            default -> throw new IllegalArgumentException(operator.name());
        };
    }

    private Value unary(boolean live) throws Malformed {
        descend();
        Token token = peek();
        position++;
        Value value =
                switch (token.kind()) {
                    case NUMBER -> number(token);
                    case CHARACTER -> character(token);
                    case IDENTIFIER -> name(token);
                    case PLUS -> unary(live);
                    case MINUS -> apply(TokenKind.MINUS, Value.of(false), unary(live));
                    case TILDE -> apply(TokenKind.CARET, new Value(-1, false), unary(live));
                    case BANG -> Value.of(!unary(live).isTrue());
                    case LEFT_PAREN -> expression(live);
                    default -> throw fault(token, "expected a value in the condition");
                };
        if (token.is(TokenKind.LEFT_PAREN)) expect(TokenKind.RIGHT_PAREN);
        nesting--;
        return value;
    }

    private Value name(Token token) throws Malformed {
        if (peek().is(TokenKind.LEFT_PAREN)) {
            throw fault(token, "function-like macro '" + token + "' is not defined");
        }
        return Value.of(token.is("true"));
    }

    private Value number(Token token) throws Malformed {
        String text = token.text().toLowerCase(Locale.ROOT);
        int digitsEnd = text.length();
        while ("ul".indexOf(text.charAt(digitsEnd - 1)) >= 0) digitsEnd--;
        int radix =
                text.startsWith("0x")
                        ? 16
                        : text.startsWith("0b") ? 2 : text.startsWith("0") ? 8 : 10;
        try {
            long bits =
                    Long.parseUnsignedLong(
                            text, radix == 16 || radix == 2 ? 2 : 0, digitsEnd, radix);
            return new Value(bits, bits < 0 || text.indexOf('u') >= 0);
        } catch (NumberFormatException _) {
            throw fault(token, "'" + token + "' is not an integer that a condition can use");
        }
    }

    private Value character(Token token) throws Malformed {
        String text = token.text().substring(1, token.text().length() - 1);
        try {
            return new Value((byte) characterCode(text), false);
        } catch (NumberFormatException _) {
            throw fault(token, token + " is not a single character");
        }
    }

    private static int characterCode(String text) {
        if (text.length() == 1) return text.charAt(0);
        if (!text.startsWith("\\")) throw new NumberFormatException(text);
        int simple = text.length() == 2 ? "abfnrtve\\'\"?".indexOf(text.charAt(1)) : -1;
        if (simple >= 0) return "\007\b\f\n\r\t\013\033\\'\"?".charAt(simple);
        boolean hex = text.charAt(1) == 'x';
        return Integer.parseInt(text.substring(hex ? 2 : 1), hex ? 16 : 8);
    }
}
