package dev.quern.front.c.check;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.lex.Operator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.ir.Comparison;
import dev.quern.ir.Op;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Checks unary, binary and assignment operators (C99 6.5, OpenCL C 6.4.6 and 6.5). */
final class OperatorChecker {
    private final Checker checker;
    private final Folder fold;

    OperatorChecker(Checker checker, Folder fold) {
        this.checker = checker;
        this.fold = fold;
    }

    Expr unary(Expression.Unary syntax) {
        Span span = syntax.span();
        Expr operand = checker.expressions.check(syntax.operand());
        if (syntax.operator() == Expression.Prefix.ADDRESS)
            return checker.accesses.addressOf(operand, span);
        Expr value = checker.expressions.read(operand);
        if (value.isError()) return value;
        if (syntax.operator() == Expression.Prefix.DEREFERENCE)
            return checker.accesses.dereference(value, span);
        if (syntax.operator() == Expression.Prefix.NOT) return not(value, span);
        ScalarType element = value.type().scalar();
        if (element == null
                || (syntax.operator() == Expression.Prefix.COMPLEMENT && element.isFloating()))
            return invalidOperand(value, span);
        Expr promoted = checker.conversions.promote(value);
        return switch (syntax.operator()) {
            case COMPLEMENT -> fold.binary(Op.XOR, promoted, -1, span);
            case NEGATE ->
                    element.isFloating()
                            ? negateFloat(value, span)
                            : fold.binary(
                                    Op.SUB, Folder.zero(promoted.type(), span), promoted, span);
            default -> promoted;
        };
    }

    private Expr negateFloat(Expr value, Span span) {
        Expr result = fold.negateFloat(value, span);
        if (checker.doubles != null) checker.doubles.combined(List.of(value), result);
        return result;
    }

    private Expr invalidOperand(Expr value, Span span) {
        return checker.error(span, "this operator cannot take '" + value.type() + "'");
    }

    private Expr not(Expr value, Span span) {
        if (value.type() instanceof VectorType)
            return compare(Operator.EQUAL, value, Folder.zero(value.type(), span), span);
        if (!value.type().isScalar()) return invalidOperand(value, span);
        return truthValue(fold.binary(Op.XOR, checker.conversions.test(value, span), 1, span));
    }

    /** The {@code int} that C makes of a {@code bool}; a vector of truths stays as it is. */
    private Expr truthValue(Expr truth) {
        return checker.conversions.promote(truth);
    }

    Expr binary(Expression.Binary syntax) {
        Operator operator = syntax.operator();
        Expr left = checker.expressions.value(syntax.left());
        Expr right =
                operator.isLogical()
                        ? checker.expressions.valueUnless(
                                left, operator == Operator.LOGICAL_OR, syntax.right())
                        : checker.expressions.value(syntax.right());
        Expr result = binary(operator, left, right, syntax.span());
        if (!result.isError()) checker.operatorWarnings.binary(syntax, left, right);
        return result;
    }

    Expr binary(Operator operator, Expr left, Expr right, Span span) {
        if (left.isError() || right.isError()) return new Expr.Invalid(span);
        CType a = left.type();
        CType b = right.type();
        if (operator.isLogical() && a.isScalar() && b.isScalar()) {
            Conversions conversions = checker.conversions;
            return truthValue(
                    fold.logical(
                            operator == Operator.LOGICAL_AND,
                            conversions.test(left, span),
                            conversions.test(right, span),
                            span));
        }
        if (a instanceof PointerType || b instanceof PointerType)
            return onPointers(operator, left, right, span);
        ScalarType x = a.scalar();
        ScalarType y = b.scalar();
        if (x == null
                || y == null
                || (operator.needsIntegers() && (x.isFloating() || y.isFloating()))) {
            return invalidOperands(operator, left, right, span);
        }
        if (operator.isShift()) return shift(operator, left, right, span);
        CType common = commonType(a, b, span);
        if (common.isError()) return new Expr.Invalid(span);
        Expr result =
                onEqualTypes(
                        operator,
                        toCommon(left, common, span),
                        toCommon(right, common, span),
                        span);
        if (checker.doubles != null && !operator.isLogical())
            checker.doubles.combined(List.of(left, right), result);
        return result;
    }

    private Expr invalidOperands(Operator operator, Expr left, Expr right, Span span) {
        Diagnostic error =
                Diagnostic.error(
                        span,
                        "'%s' cannot take '%s' and '%s'"
                                .formatted(operator, left.type(), right.type()));
        boolean numbers = left.type().scalar() != null && right.type().scalar() != null;
        return checker.error(
                numbers && operator == Operator.REMAINDER
                        ? error.help("fmod() gives a floating remainder")
                        : error);
    }

    /**
     * The usual arithmetic conversions, for numbers and vectors. The error type follows a report.
     */
    CType commonType(CType a, CType b, Span span) {
        if (a instanceof VectorType && b instanceof VectorType) {
            if (a.equals(b)) return a;
            checker.error(
                    Conversions.withAdvice(
                            Diagnostic.error(
                                    span,
                                    "the vector operands have different types, '%s' and '%s'"
                                            .formatted(a, b)),
                            b,
                            a));
            return SpecialType.ERROR;
        }
        if (a instanceof VectorType vector) return widened(b, vector, span);
        if (b instanceof VectorType vector) return widened(a, vector, span);
        return Conversions.higher(Conversions.promoted(a), Conversions.promoted(b));
    }

    private CType widened(CType scalar, VectorType vector, Span span) {
        if (Conversions.higher(scalar, vector) == vector.element()) return vector;
        checker.error(
                Diagnostic.error(
                                span,
                                "the scalar operand's type '%s' outranks the components of '%s'"
                                        .formatted(scalar, vector))
                        .help("cast the scalar to '" + vector.element() + "'"));
        return SpecialType.ERROR;
    }

    Expr toCommon(Expr value, CType common, Span span) {
        if (common instanceof VectorType vector && !(value.type() instanceof VectorType))
            return checker.conversions.splat(value, vector, span);
        return checker.conversions.numeric(value, common, span);
    }

    private Expr onEqualTypes(Operator operator, Expr left, Expr right, Span span) {
        if (operator.isComparison()) return compare(operator, left, right, span);
        if (operator.isLogical()) {
            Op op = operator == Operator.LOGICAL_AND ? Op.AND : Op.OR;
            return fold.binary(
                    op,
                    checker.conversions.test(left, span),
                    checker.conversions.test(right, span),
                    span);
        }
        Op op = operation(operator, Conversions.element(left.type()));
        if (right instanceof Expr.Literal divisor
                && (operator == Operator.DIVIDE || operator == Operator.REMAINDER))
            checker.operatorWarnings.division(op, left, divisor, span);
        return fold.binary(op, left, right, checker.contracts, span);
    }

    private static Op operation(Operator operator, ScalarType type) {
        boolean real = type.isFloating();
        return switch (operator) {
            case ADD -> real ? Op.FADD : Op.ADD;
            case SUBTRACT -> real ? Op.FSUB : Op.SUB;
            case MULTIPLY -> real ? Op.FMUL : Op.MUL;
            case DIVIDE -> real ? Op.FDIV : type.isSigned() ? Op.SDIV : Op.UDIV;
            case REMAINDER -> type.isSigned() ? Op.SREM : Op.UREM;
            case SHIFT_LEFT -> Op.SHL;
            case SHIFT_RIGHT -> type.isSigned() ? Op.ASHR : Op.LSHR;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            default -> throw new IllegalArgumentException(operator + " is not arithmetic");
        };
    }

    private Expr compare(Operator operator, Expr left, Expr right, Span span) {
        ScalarType type = left.type().scalar();
        boolean real = type != null && type.isFloating();
        boolean signed = type != null && type.isSigned();
        Comparison comparison =
                switch (operator) {
                    case EQUAL -> real ? Comparison.FOEQ : Comparison.EQ;
                    case NOT_EQUAL -> real ? Comparison.FUNE : Comparison.NE;
                    case LESS -> real ? Comparison.FOLT : signed ? Comparison.SLT : Comparison.ULT;
                    case LESS_EQUAL ->
                            real ? Comparison.FOLE : signed ? Comparison.SLE : Comparison.ULE;
                    case GREATER ->
                            real ? Comparison.FOGT : signed ? Comparison.SGT : Comparison.UGT;
                    case GREATER_EQUAL ->
                            real ? Comparison.FOGE : signed ? Comparison.SGE : Comparison.UGE;
                    default ->
                            throw new IllegalArgumentException(operator + " is not a comparison");
                };
        return truthValue(fold.compare(comparison, left, right, span));
    }

    /** OpenCL C takes a shift count modulo the width of the promoted left operand. */
    private Expr shift(Operator operator, Expr left, Expr right, Span span) {
        if (right.type() instanceof VectorType && right.type().lanes() != left.type().lanes())
            return invalidOperands(operator, left, right, span);
        Expr value = checker.conversions.promote(left);
        ScalarType element = Conversions.element(value.type());
        if (right instanceof Expr.Literal written)
            checker.operatorWarnings.shift(element, written, span);
        Expr count =
                fold.binary(Op.AND, toCommon(right, value.type(), span), element.bits() - 1, span);
        return fold.binary(operation(operator, element), value, count, span);
    }

    private Expr onPointers(Operator operator, Expr left, Expr right, Span span) {
        boolean additive = operator == Operator.ADD || operator == Operator.SUBTRACT;
        if (additive && right.type().isInteger())
            return checker.accesses.advance(left, right, operator == Operator.SUBTRACT, span);
        if (operator == Operator.ADD && left.type().isInteger())
            return checker.accesses.advance(right, left, false, span);
        if (left.type() instanceof PointerType a && right.type() instanceof PointerType b) {
            if (operator == Operator.SUBTRACT && TypeResolver.compatible(a.target(), b.target()))
                return difference(left, right, span);
            if (operator.isComparison()) return comparePointers(operator, left, right, span);
        } else if (operator.isComparison()
                && (left.type().isInteger() || right.type().isInteger())) {
            var type = (PointerType) (left.type().isInteger() ? right : left).type();
            return compare(
                    operator, asPointer(left, type, span), asPointer(right, type, span), span);
        }
        return invalidOperands(operator, left, right, span);
    }

    private Expr asPointer(Expr value, PointerType type, Span span) {
        if (value.type() instanceof PointerType) return value;
        if (!Folder.isZero(value))
            checker.diagnostics.warning(
                    Warning.POINTER_INTEGER_COMPARE, span, "comparing a pointer with an integer");
        return checker.conversions.integerToPointer(value, type, span);
    }

    /** The type of whichever pointer's address space holds both, or null after a report. */
    @Nullable PointerType enclosingPointer(Expr left, Expr right, Span span) {
        var a = (PointerType) left.type();
        var b = (PointerType) right.type();
        if (Conversions.isNullPointerConstant(right)) return a;
        if (Conversions.isNullPointerConstant(left)) return b;
        if (a.space().encloses(b.space())) return a;
        if (b.space().encloses(a.space())) return b;
        checker.error(span, "'" + a + "' and '" + b + "' point into different address spaces");
        return null;
    }

    private Expr comparePointers(Operator operator, Expr left, Expr right, Span span) {
        PointerType type = enclosingPointer(left, right, span);
        if (type == null) return new Expr.Invalid(span);
        return compare(
                operator,
                checker.conversions.pointer(left, type, span),
                checker.conversions.pointer(right, type, span),
                span);
    }

    private Expr difference(Expr left, Expr right, Span span) {
        PointerType type = enclosingPointer(left, right, span);
        if (type == null || !checker.accesses.hasStride(type.target(), span))
            return new Expr.Invalid(span);
        long stride = Math.max(1, checker.model.sizeOf(type.target()));
        Expr bytes =
                byteDistance(
                        checker.conversions.pointer(left, type, span),
                        checker.conversions.pointer(right, type, span),
                        span);
        // The division is exact, so a shift rounds the same way.
        if (Long.bitCount(stride) == 1)
            return fold.binary(Op.ASHR, bytes, Long.numberOfTrailingZeros(stride), span);
        return fold.binary(Op.SDIV, bytes, stride, span);
    }

    private Expr byteDistance(Expr left, Expr right, Span span) {
        ScalarType type = checker.model.ptrdiffType();
        StaticAddress a = StaticAddress.heldBy(left);
        StaticAddress b = StaticAddress.heldBy(right);
        if (a != null && b != null && a.base() == b.base())
            return Folder.integer(a.offset() - b.offset(), type, span);
        Conversions conversions = checker.conversions;
        return fold.binary(
                Op.SUB,
                conversions.pointerToInteger(left, type, span),
                conversions.pointerToInteger(right, type, span),
                span);
    }

    Expr assignment(Expression.Assignment syntax) {
        Span span = syntax.span();
        Place target = checker.accesses.writable(checker.expressions.check(syntax.target()), span);
        Expr value = checker.expressions.value(syntax.value());
        if (target == null) return new Expr.Invalid(span);
        Operator operator = syntax.operator();
        if (operator != null) return update(target, operator, value, false, span);
        checker.operatorWarnings.assignment(target, value, span);
        Expr converted = checker.conversions.assign(value, target.type(), "in this assignment");
        return converted.isError()
                ? converted
                : new Expr.Assign(target, converted, target.type(), span);
    }

    Expr increment(Expression.Increment syntax) {
        Span span = syntax.span();
        Place target = checker.accesses.writable(checker.expressions.check(syntax.operand()), span);
        if (target == null) return new Expr.Invalid(span);
        CType type = target.type();
        boolean integerVector = type instanceof VectorType vector && vector.element().isInteger();
        if (!type.isScalar() && !integerVector) return invalidOperand(target, span);
        Expr one = Folder.integer(1, integerVector ? type : ScalarType.INT, span);
        return update(target, syntax.operator(), one, syntax.postfix(), span);
    }

    private Expr update(
            Place target, Operator operator, Expr operand, boolean givesOld, Span span) {
        Expr current = new Expr.Current(target.type(), span);
        if (operand.type() instanceof PointerType)
            return invalidOperands(operator, current, operand, span);
        Expr value =
                checker.conversions.assign(
                        binary(operator, current, operand, span),
                        target.type(),
                        "in this assignment");
        return value.isError()
                ? value
                : new Expr.Update(target, value, givesOld, target.type(), span);
    }
}
