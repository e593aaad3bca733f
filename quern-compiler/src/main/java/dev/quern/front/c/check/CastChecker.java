package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Checks casts, vector literals and reinterpretation (OpenCL C 6.3.6 and 6.4). */
final class CastChecker {
    private final Checker checker;
    private final Folder fold;

    CastChecker(Checker checker, Folder fold) {
        this.checker = checker;
        this.fold = fold;
    }

    Expr cast(Expression.Cast syntax) {
        CType type = checker.types.resolve(syntax.type()).type();
        Expression operand = syntax.operand();
        if (type instanceof VectorType vector) {
            if (operand instanceof Expression.Parenthesized group)
                return vectorLiteral(vector, group, syntax.span());
            Expression regrouped = castFirst(syntax, operand);
            if (regrouped != null) return checker.expressions.check(regrouped);
        }
        return convert(checker.expressions.value(operand), type, syntax.span());
    }

    /**
     * In {@code (float4)(a, b, c, d).x} the suffix applies to the literal, which the parser cannot
     * know. Returns the operand with the cast moved under its suffixes, or null if it is no
     * literal.
     */
    private static @Nullable Expression castFirst(Expression.Cast cast, Expression operand) {
        if (operand instanceof Expression.Parenthesized)
            return new Expression.Cast(cast.type(), operand, cast.span());
        if (operand instanceof Expression.Member member) {
            Expression base = castFirst(cast, member.base());
            return base == null || member.arrow()
                    ? null
                    : new Expression.Member(base, false, member.name(), member.span());
        }
        if (operand instanceof Expression.Index index) {
            Expression base = castFirst(cast, index.base());
            return base == null ? null : new Expression.Index(base, index.index(), index.span());
        }
        return null;
    }

    private Expr vectorLiteral(VectorType type, Expression.Parenthesized group, Span span) {
        if (group.inner() instanceof Expression.Comma list) return vector(type, list.items(), span);
        Expr value = checker.expressions.value(group.inner());
        if (!value.type().isArithmetic()) return convert(value, type, span);
        return checker.allowsValuesOf(type, span)
                ? checker.conversions.splat(value, type, span)
                : new Expr.Invalid(span);
    }

    /** A vector made from numbers and from vectors with the same type of component. */
    Expr vector(VectorType type, List<Expression> items, Span span) {
        var parts = new ArrayList<Expr>();
        int lanes = 0;
        boolean valid = true;
        for (Expression item : items) {
            Expr part =
                    item instanceof Expression.Braces
                            ? checker.initializers.single(item, type.element())
                            : checker.expressions.value(item);
            CType wanted = type.element().withLanes(part.type().lanes());
            parts.add(checker.conversions.assign(part, wanted, "in this vector"));
            lanes += wanted.lanes();
            valid &= !parts.getLast().isError();
        }
        if (!valid) return new Expr.Invalid(span);
        if (lanes != type.lanes())
            return checker.error(
                    span, "'" + type + "' needs " + type.lanes() + " components, not " + lanes);
        return fold.compose(parts, type, span);
    }

    private Expr convert(Expr value, CType to, Span span) {
        CType from = value.type();
        Conversions conversions = checker.conversions;
        if (from.isError() || to.isError() || !checker.allowsValuesOf(to, span))
            return new Expr.Invalid(span);
        if (to.isVoid()) return Conversions.discard(value, span);
        if (from.equals(to)) return value;
        if (from.isArithmetic() && to.isArithmetic()) return conversions.numeric(value, to, span);
        if (from.isArithmetic() && to instanceof VectorType vector)
            return conversions.widen(value, vector, span);
        if (from instanceof PointerType source) {
            if (to instanceof PointerType target) return pointer(value, source, target, span);
            if (to.isInteger())
                return to == ScalarType.BOOL
                        ? conversions.test(value, span)
                        : conversions.pointerToInteger(value, to, span);
        }
        if (from.isInteger() && to instanceof PointerType target)
            return conversions.integerToPointer(value, target, span);
        if (to instanceof StructType union && union.isUnion() && hasMemberOfType(union, from)) {
            return throughMemory(value, to, span);
        }
        if (from.isInteger() && to instanceof OpaqueType)
            return conversions.assign(value, to, "in this cast");
        return checker.error(
                Conversions.withAdvice(
                        Diagnostic.error(span, "cannot cast '" + from + "' to '" + to + "'"),
                        from,
                        to));
    }

    /** An object of a type whose first bytes are those of a value. */
    private Expr throughMemory(Expr value, CType type, Span span) {
        var variable = new Variable("cast", QualType.of(type, AddressSpace.PRIVATE), span);
        return new Expr.Load(
                new Place.Temporary(variable, Initializer.of(value, checker.model), span));
    }

    private static boolean hasMemberOfType(StructType union, CType type) {
        for (StructType.Field field : union.fields()) {
            if (field.type().type().equals(type)) return true;
        }
        return false;
    }

    private Expr pointer(Expr value, PointerType from, PointerType to, Span span) {
        if (from.space().encloses(to.space())
                || to.space().encloses(from.space())
                || Conversions.isNullPointerConstant(value)) {
            return checker.conversions.pointer(value, to, span);
        }
        Diagnostic error =
                Diagnostic.error(
                        span,
                        "cannot cast '" + from + "' to '" + to + "': the address spaces differ");
        return checker.error(
                error.help("cast to '" + new PointerType(to.pointee().in(from.space())) + "'"));
    }

    Expr retype(Expression.Retype syntax) {
        Span span = syntax.span();
        Expr value = checker.expressions.value(syntax.operand());
        CType to = checker.types.resolve(syntax.type()).type();
        if (syntax.keepsBits()) {
            CType from = value.type();
            boolean castsStruct =
                    (from instanceof StructType && (to instanceof StructType || hasPlainBits(to)))
                            || (to instanceof StructType && hasPlainBits(from));
            return castsStruct
                            && to.isComplete()
                            && checker.model.sizeOf(from) == checker.model.sizeOf(to)
                    ? throughMemory(value, to, span)
                    : reinterpret(value, to, span);
        }
        if (value.isError() || to.isError()) return new Expr.Invalid(span);
        if (to instanceof VectorType && to.lanes() == value.type().lanes())
            return checker.conversions.numeric(value, to, span);
        return checker.error(
                span,
                "cannot convert '%s' to '%s': both must be vectors of one length"
                        .formatted(value.type(), to));
    }

    /** {@code as_type}. A vector of three counts as one of four. */
    Expr reinterpret(Expr value, CType to, Span span) {
        CType from = value.type();
        if (from.isError() || to.isError()) return new Expr.Invalid(span);
        if (!hasPlainBits(from) || !hasPlainBits(to))
            return checker.error(span, "cannot reinterpret '" + from + "' as '" + to + "'");
        long size = checker.model.sizeOf(from);
        if (size != checker.model.sizeOf(to)) {
            return checker.error(
                    span,
                    "cannot reinterpret '%s' (%s bytes) as '%s' (%s bytes)"
                            .formatted(from, size, to, checker.model.sizeOf(to)));
        }
        ScalarType address = checker.model.sizeType();
        if (from instanceof PointerType)
            return reinterpret(
                    checker.conversions.pointerToInteger(value, address, span), to, span);
        if (to instanceof PointerType pointer)
            return checker.conversions.integerToPointer(
                    reinterpret(value, address, span), pointer, span);
        ScalarType element = Conversions.element(to);
        if (from.lanes() == to.lanes()) return fold.bitcast(value, element, to.lanes(), span);
        Expr whole = from.lanes() == 3 ? fold.swizzle(value, List.of(0, 1, 2, -1), span) : value;
        if (to.lanes() != 3) return fold.bitcast(whole, element, to.lanes(), span);
        return fold.swizzle(fold.bitcast(whole, element, 4, span), List.of(0, 1, 2), span);
    }

    private static boolean hasPlainBits(CType type) {
        return type instanceof PointerType || (type.scalar() != null && type != ScalarType.BOOL);
    }
}
