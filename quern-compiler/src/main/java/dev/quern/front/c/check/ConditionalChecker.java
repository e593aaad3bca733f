package dev.quern.front.c.check;

import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.List;

/** Checks {@code ?:}, whose condition may be a vector (C99 6.5.15, OpenCL C 6.5.9). */
final class ConditionalChecker {
    private final Checker checker;
    private final Folder fold;

    ConditionalChecker(Checker checker, Folder fold) {
        this.checker = checker;
        this.fold = fold;
    }

    Expr check(Expression.Conditional syntax) {
        Span span = syntax.span();
        Expr condition = checker.expressions.value(syntax.condition());
        Expression middle = syntax.then();
        if (middle != null
                || condition instanceof Expr.Literal
                || condition.isError()
                || condition.type().isVoid()) {
            Expr then =
                    middle == null
                            ? condition
                            : checker.expressions.valueUnless(condition, false, middle);
            Expr otherwise = checker.expressions.valueUnless(condition, true, syntax.otherwise());
            Expr result = choose(condition, then, otherwise, span);
            if (checker.doubles != null) checker.doubles.combined(List.of(then, otherwise), result);
            return result;
        }
        // In 'a ?: b', a is evaluated once.
        var steps = new SequenceBuilder(checker, span);
        Expr reread = steps.keep(condition);
        return steps.giving(
                choose(reread, reread, checker.expressions.value(syntax.otherwise()), span));
    }

    private Expr choose(Expr condition, Expr then, Expr otherwise, Span span) {
        if (condition.isError() || then.isError() || otherwise.isError())
            return new Expr.Invalid(span);
        ScalarType element = condition.type().scalar();
        if (element != null && element.isFloating()) {
            return checker.error(
                    Diagnostic.error(
                                    condition.span(),
                                    "the condition of '?:' cannot have the floating type '"
                                            + condition.type()
                                            + "'")
                            .help("compare it with zero"));
        }
        if (condition.type() instanceof VectorType mask)
            return select(condition, mask, then, otherwise, span);
        Expr test = checker.conversions.condition(condition);
        CType type = commonType(then, otherwise, span);
        if (test.isError() || type.isError()) return new Expr.Invalid(span);
        return fold.conditional(
                test, convert(then, type, span), convert(otherwise, type, span), span);
    }

    private CType commonType(Expr then, Expr otherwise, Span span) {
        CType a = then.type();
        CType b = otherwise.type();
        if (a.scalar() != null && b.scalar() != null)
            return checker.operators.commonType(a, b, span);
        if (a.isVoid() || b.isVoid()) return SpecialType.VOID;
        if (a instanceof PointerType x && b instanceof PointerType y)
            return commonPointer(then, x, otherwise, y, span);
        if (a instanceof PointerType && b.isInteger()) return besideInteger(a, otherwise, span);
        if (b instanceof PointerType && a.isInteger()) return besideInteger(b, then, span);
        if (a instanceof ImageType || a.equals(OpaqueType.SAMPLER))
            return checker.error(span, "'?:' cannot choose between images or samplers").type();
        if (a instanceof BlockType)
            return checker.error(span, "'?:' cannot choose between blocks").type();
        return a.equals(b) ? a : mismatch(a, b, span);
    }

    private CType besideInteger(CType pointer, Expr integer, Span span) {
        if (!Folder.isZero(integer))
            checker.diagnostics.warning(
                    Warning.CONDITIONAL_TYPE_MISMATCH,
                    span,
                    "'?:' chooses between a pointer and an integer");
        return pointer;
    }

    private CType mismatch(CType a, CType b, Span span) {
        return checker.error(span, "'?:' cannot choose between '" + a + "' and '" + b + "'").type();
    }

    private CType commonPointer(
            Expr then, PointerType a, Expr otherwise, PointerType b, Span span) {
        PointerType enclosing = checker.operators.enclosingPointer(then, otherwise, span);
        if (enclosing == null) return SpecialType.ERROR;
        if (Conversions.isNullPointerConstant(then) || Conversions.isNullPointerConstant(otherwise))
            return enclosing;
        int qualifiers = a.pointee().qualifiers() | b.pointee().qualifiers();
        if (TypeResolver.compatible(a.target(), b.target())) {
            int alignment =
                    Math.min(
                            checker.model.alignOf(a.pointee()), checker.model.alignOf(b.pointee()));
            return new PointerType(enclosing.pointee().plus(qualifiers).aligned(alignment));
        }
        if (!a.target().isVoid() && !b.target().isVoid())
            checker.diagnostics.warning(
                    Warning.POINTER_TYPE_MISMATCH,
                    span,
                    "'" + a + "' and '" + b + "' point to different types");
        return PointerType.to(SpecialType.VOID, enclosing.space(), qualifiers);
    }

    private Expr convert(Expr value, CType type, Span span) {
        if (type.isVoid()) return Conversions.discard(value, span);
        if (type.scalar() != null) return checker.operators.toCommon(value, type, span);
        if (!(type instanceof PointerType pointer)) return value;
        return value.type().isInteger()
                ? checker.conversions.integerToPointer(value, pointer, span)
                : checker.conversions.pointer(value, pointer, span);
    }

    /**
     * Scalar operands are converted without integer promotions, then splatted to the mask's length.
     */
    private Expr select(Expr condition, VectorType mask, Expr then, Expr otherwise, Span span) {
        CType a = then.type();
        CType b = otherwise.type();
        CType type;
        if (a.scalar() == null
                || b.scalar() == null
                || (a == ScalarType.BOOL && b == ScalarType.BOOL)) {
            type = mismatch(a, b, span);
        } else {
            type =
                    a.isArithmetic() && b.isArithmetic()
                            ? Conversions.higher(a, b).withLanes(mask.lanes())
                            : checker.operators.commonType(a, b, span);
        }
        if (type.isError()) return new Expr.Invalid(span);
        if (type.lanes() != mask.lanes()
                || Conversions.element(type).bytes() != mask.element().bytes()) {
            return checker.error(
                    span,
                    "the condition '%s' and the result '%s' must have components of the same number and size"
                            .formatted(mask, type));
        }
        return fold.select(
                condition, convert(then, type, span), convert(otherwise, type, span), span);
    }
}
