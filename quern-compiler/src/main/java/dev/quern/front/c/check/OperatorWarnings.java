package dev.quern.front.c.check;

import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.lex.Operator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

/** Warns of operators that are valid, but do not do what their author will have meant. */
final class OperatorWarnings {
    private final Checker checker;

    OperatorWarnings(Checker checker) {
        this.checker = checker;
    }

    /** Looks at a valid operation, whose operands have not been converted. */
    void binary(Expression.Binary syntax, Expr left, Expr right) {
        if (!checker.mayRun()) return;
        Operator operator = syntax.operator();
        if (syntax.left() instanceof Expression.Binary inner && inner.operator() != operator)
            grouping(syntax, inner, syntax.right());
        if (syntax.right() instanceof Expression.Binary inner)
            grouping(syntax, inner, syntax.left());
        if (operator != Operator.AND && !operator.isComparison()) return;
        if (isNot(syntax.left()) && left.type().isScalar() && !isTruth(right)) {
            String message = "'!' applies only to the left side of this '" + operator + "'";
            checker.warnIfRun(
                    Diagnostic.warning(Warning.LOGICAL_NOT, syntax.left().span(), message)
                            .help("put what is to be negated in parentheses"));
        }
        if (operator == Operator.AND) return;
        if (isOrdering(syntax) && isOrdering(syntax.left())) {
            checker.warnIfRun(
                    Diagnostic.warning(
                                    Warning.PRECEDENCE,
                                    syntax.span(),
                                    "this compares the result of another comparison")
                            .help("write 'a < b && b < c' for 'a < b < c'"));
        } else if (left.type().isInteger() && right.type().isInteger() && !inMacro(syntax)) {
            compareIntegers(syntax, left, right);
        }
    }

    private static boolean inMacro(Expression syntax) {
        return syntax.span().expansion() != null;
    }

    private static boolean isNot(Expression syntax) {
        return syntax instanceof Expression.Unary unary
                && unary.operator() == Expression.Prefix.NOT
                && !isNot(unary.operand());
    }

    /** Whether a value can only be 0 or 1, so that it makes sense beside a negation. */
    private static boolean isTruth(Expr value) {
        if (value instanceof Expr.Literal literal)
            return Constant.matches(literal.value(), 0) || Constant.matches(literal.value(), 1);
        return Conversions.withoutPromotion(value).type() == ScalarType.BOOL;
    }

    private static boolean isOrdering(Expression syntax) {
        return syntax instanceof Expression.Binary binary
                && binary.operator().precedence() == Operator.LESS.precedence();
    }

    private static boolean isBitwise(Operator operator) {
        return operator == Operator.AND || operator == Operator.OR || operator == Operator.XOR;
    }

    /** Whether this is a comparison, or several that an eager {@code &} or {@code |} joins. */
    private static boolean isTest(Expression syntax) {
        Expression bare = ExpressionChecker.withoutParentheses(syntax);
        if (!(bare instanceof Expression.Binary binary)) return isNot(bare);
        Operator operator = binary.operator();
        return operator.isComparison()
                || operator.isLogical()
                || (isBitwise(operator) && isTest(binary.right()));
    }

    /** An operation that is another's operand with no parentheses around it. */
    private void grouping(Expression.Binary outer, Expression.Binary inner, Expression other) {
        Operator loose = outer.operator();
        Operator tight = inner.operator();
        Warning kind;
        if (isBitwise(loose) && tight.isComparison() && !isTest(other)) {
            kind = Warning.PRECEDENCE;
        } else if (inMacro(outer)) {
            return;
        } else if (isBitwise(loose) && isBitwise(tight)) {
            kind = Warning.BITWISE_OPERATORS;
        } else if (loose.isLogical() && tight.isLogical()) {
            kind = Warning.LOGICAL_OPERATORS;
        } else if (loose.isShift() && tight.precedence() == Operator.ADD.precedence()) {
            kind = Warning.SHIFT_OPERATORS;
        } else {
            return;
        }
        if (!checker.diagnostics.mayGive(kind)) return;
        String message = "'" + tight + "' is evaluated before this '" + loose + "'";
        checker.warnIfRun(
                Diagnostic.warning(kind, outer.span(), message)
                        .help("put the one that is to come first in parentheses"));
    }

    private void compareIntegers(Expression.Binary syntax, Expr left, Expr right) {
        if (left instanceof Expr.Literal && right instanceof Expr.Literal) return;
        ScalarType common =
                Conversions.higher(
                        Conversions.promoted(left.type()), Conversions.promoted(right.type()));
        Variable variable = variableRead(left);
        if (variable != null && variable == variableRead(right)) {
            checker.warnIfRun(
                    Warning.SELF_COMPARE,
                    syntax.span(),
                    "'" + variable.name() + "' is compared with itself");
        } else if (right instanceof Expr.Literal constant && isWritten(syntax.right())) {
            compareWithConstant(syntax, syntax.left(), left, constant, common);
        } else if (left instanceof Expr.Literal constant && isWritten(syntax.left())) {
            compareWithConstant(syntax, syntax.right(), right, constant, common);
        }
        if (!common.isSigned()
                && (mayBeNegative(left) || mayBeNegative(right))
                && checker.diagnostics.mayGive(Warning.SIGN_COMPARE)) {
            checker.warnIfRun(
                    Warning.SIGN_COMPARE,
                    syntax.span(),
                    "comparing '%s' with '%s' makes a negative value a large one"
                            .formatted(left.type(), right.type()));
        }
    }

    /** Whether a constant is a plain number, which another build cannot change. */
    private static boolean isWritten(Expression syntax) {
        if (syntax instanceof Expression.Unary unary) return isWritten(unary.operand());
        return syntax instanceof Expression.Numeral && !inMacro(syntax);
    }

    private static boolean mayBeNegative(Expr value) {
        if (!Conversions.element(value.type()).isSigned()) return false;
        if (value instanceof Expr.Literal literal) return literal.integer() < 0;
        if (value instanceof Expr.Unary cast && cast.op() == Op.ZEXT) return false;
        if (!(value instanceof Expr.Binary binary)) return true;
        boolean first = mayBeNegative(binary.left());
        return switch (binary.op()) {
            case AND -> first && mayBeNegative(binary.right());
            case ASHR, SREM -> first;
            default -> first || mayBeNegative(binary.right());
        };
    }

    private void compareWithConstant(
            Expression.Binary syntax,
            Expression written,
            Expr value,
            Expr.Literal constant,
            ScalarType common) {
        ScalarType type = Conversions.element(value.type());
        long number = constant.integer();
        if (number == 0 && !type.isSigned() && type != ScalarType.BOOL) {
            boolean isLeft = written == syntax.left();
            Operator always = isLeft ? Operator.GREATER_EQUAL : Operator.LESS_EQUAL;
            Operator never = isLeft ? Operator.LESS : Operator.GREATER;
            if (syntax.operator() != always && syntax.operator() != never) return;
            boolean wraps = value instanceof Expr.Binary sum && sum.op() == Op.SUB;
            neverNegative(
                    wraps ? Warning.UNSIGNED_WRAP_COMPARE : Warning.UNSIGNED_ZERO_COMPARE,
                    syntax.span(),
                    syntax.operator() == always);
        } else if (common.isSigned() && type.bytes() < common.bytes() && type != ScalarType.BOOL) {
            if (Folder.integer(number, type, constant.span()).integer() == number) return;
            checker.warnIfRun(
                    Warning.OUT_OF_RANGE_COMPARE,
                    syntax.span(),
                    "no '%s' is %d, so this comparison always gives the same result"
                            .formatted(value.type(), number));
        }
    }

    private void neverNegative(Warning kind, Span span, boolean result) {
        String message = "an unsigned value is never negative, so this is always " + result;
        checker.warnIfRun(
                Diagnostic.warning(kind, span, message).help("compute it in a signed type"));
    }

    /** A loop that counts an unsigned value down past zero never ends. */
    void loopCondition(Expression syntax, Expr condition) {
        if (condition instanceof Expr.Compare test
                && test.comparison() == Comparison.UGE
                && syntax instanceof Expression.Binary binary
                && isWritten(binary.right())
                && Folder.isZero(test.right()))
            neverNegative(Warning.UNSIGNED_WRAP_COMPARE, syntax.span(), true);
    }

    private static @Nullable Variable variableRead(Expr value) {
        return value instanceof Expr.Load load
                        && load.place() instanceof Place.Named named
                        && !named.qualType().isVolatile()
                ? named.variable()
                : null;
    }

    void assignment(Place target, Expr value, Span span) {
        if (target instanceof Place.Named named
                && named.variable() == variableRead(value)
                && span.expansion() == null) {
            checker.warnIfRun(
                    Warning.SELF_ASSIGN,
                    span,
                    "'" + named.variable().name() + "' is assigned to itself");
        }
    }

    /** Looks at a quotient or remainder whose operands have one type. */
    void division(Op op, Expr dividend, Expr.Literal divisor, Span span) {
        ScalarType type = Conversions.element(divisor.type());
        if (type.isFloating()) return;
        if (Folder.dividesByZero(op, divisor)) {
            checker.warnIfRun(Warning.DIVISION_BY_ZERO, span, "division by zero");
            return;
        }
        for (int i = 0; i < divisor.type().lanes(); i++) {
            long by = lane(divisor, i);
            if (by == 0) {
                checker.warnIfRun(
                        Warning.COMPONENT_DIVISION_BY_ZERO,
                        span,
                        "division by zero in component " + i);
            } else if (by == -1
                    && type.isSigned()
                    && dividend instanceof Expr.Literal known
                    && lane(known, i) == -1L << (type.bits() - 1)) {
                checker.warnIfRun(
                        Warning.DIVISION_OVERFLOW,
                        span,
                        "dividing the least '" + type + "' by -1 overflows");
            }
        }
    }

    /** OpenCL C reduces a count modulo the width, which a macro such as a rotation may rely on. */
    void shift(ScalarType type, Expr.Literal counts, Span span) {
        if (span.expansion() != null && counts.span().expansion() != null) return;
        for (int i = 0; i < counts.type().lanes(); i++) {
            long count = lane(counts, i);
            if (count >= 0 && count < type.bits()) continue;
            checker.warnIfRun(
                    count < 0 ? Warning.SHIFT_COUNT_NEGATIVE : Warning.SHIFT_COUNT_OVERFLOW,
                    span,
                    "'%s' has %d bits, so a shift by %d is one by %d"
                            .formatted(type, type.bits(), count, count & (type.bits() - 1)));
            return;
        }
    }

    private static long lane(Expr.Literal literal, int index) {
        long bits = Constant.bitsOf(literal.value(), index);
        ScalarType type = Conversions.element(literal.type());
        int spare = Long.SIZE - type.bits();
        return type.isSigned() ? bits << spare >> spare : bits;
    }
}
