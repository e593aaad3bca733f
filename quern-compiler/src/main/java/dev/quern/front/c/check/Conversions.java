package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Stmt;
import dev.quern.ir.Comparison;
import dev.quern.ir.Op;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.List;
import java.util.Objects;

/** Conversions between types: those of assignment, and the building blocks of the others. */
final class Conversions {
    private final Checker checker;
    private final Folder fold;

    Conversions(Checker checker, Folder fold) {
        this.checker = checker;
        this.fold = fold;
    }

    /** The type after the integer promotions. */
    static CType promoted(CType type) {
        ScalarType scalar = type.scalar();
        if (scalar == null || !type.isInteger()) return type;
        return scalar.bytes() < 4 ? ScalarType.INT : scalar;
    }

    Expr promote(Expr value) {
        return numeric(value, promoted(value.type()), value.span());
    }

    /** The type of higher rank, of two numbers. */
    static ScalarType higher(CType a, CType b) {
        return element(a).compareTo(element(b)) >= 0 ? element(a) : element(b);
    }

    /** The scalar type of a number or vector. */
    static ScalarType element(CType type) {
        return Objects.requireNonNull(type.scalar());
    }

    static boolean isNullPointerConstant(Expr value) {
        CType type = value.type();
        return (type.isInteger()
                        || (type instanceof PointerType pointer && pointer.target().isVoid()))
                && Folder.isZero(value);
    }

    /** Converts between numbers, or between vectors of one length. */
    Expr numeric(Expr value, CType to, Span span) {
        if (value.type().equals(to)) return value;
        ScalarType source = element(value.type());
        ScalarType target = element(to);
        if (target == ScalarType.BOOL) return test(value, span);
        return fold.cast(numericCast(source, target), value, to, span);
    }

    private static Op numericCast(ScalarType source, ScalarType target) {
        if (source.isFloating()) {
            if (target.isInteger()) return target.isSigned() ? Op.FPTOSI : Op.FPTOUI;
            return target.bytes() > source.bytes() ? Op.FPEXT : Op.FPTRUNC;
        }
        if (target.isFloating()) return source.isSigned() ? Op.SITOFP : Op.UITOFP;
        if (source == ScalarType.BOOL) return Op.ZEXT;
        if (target.bytes() <= source.bytes())
            return target.bytes() == source.bytes() ? Op.BITCAST : Op.TRUNC;
        return source.isSigned() ? Op.SEXT : Op.ZEXT;
    }

    /** Whether a number, a pointer or each lane of a vector is other than zero. */
    Expr test(Expr value, Span span) {
        if (value.type() == ScalarType.BOOL) return value;
        Expr truth = withoutPromotion(value);
        if (truth != value) return truth;
        ScalarType element = value.type().scalar();
        Comparison differs =
                element != null && element.isFloating() ? Comparison.FUNE : Comparison.NE;
        return fold.compare(differs, value, Folder.zero(value.type(), span), span);
    }

    /** The {@code bool} that a value was promoted from, or else the value. */
    static Expr withoutPromotion(Expr value) {
        return value instanceof Expr.Unary cast
                        && cast.op() == Op.ZEXT
                        && cast.operand().type() == ScalarType.BOOL
                ? cast.operand()
                : value;
    }

    /** A value used as a condition. */
    Expr condition(Expr value) {
        if (value.isError()) return value;
        if (value.type().isScalar()) return test(value, value.span());
        Diagnostic error =
                Diagnostic.error(
                        value.span(),
                        "a condition must be a number or a pointer, not '" + value.type() + "'");
        return checker.error(
                value.type() instanceof VectorType
                        ? error.help("any() and all() test the lanes of a vector")
                        : error);
    }

    /** Converts a number and repeats it in every lane. */
    Expr splat(Expr value, VectorType to, Span span) {
        return fold.compose(List.of(numeric(value, to.element(), span)), to, span);
    }

    /** As {@link #splat}, but {@code true} sets all bits, as it does in a cast or an assignment. */
    Expr widen(Expr value, VectorType to, Span span) {
        return splat(
                value.type() == ScalarType.BOOL
                        ? fold.cast(Op.SEXT, value, ScalarType.INT, span)
                        : value,
                to,
                span);
    }

    /** Converts between pointers, whatever their types. */
    Expr pointer(Expr value, PointerType to, Span span) {
        return value.type().equals(to) ? value : fold.cast(Op.ADDRSPACECAST, value, to, span);
    }

    /** A pointer as one to {@code void} in the same address space. An error stays as it is. */
    Expr toVoidPointer(Expr value) {
        return value.type() instanceof PointerType from
                ? pointer(value, PointerType.to(SpecialType.VOID, from.space()), value.span())
                : value;
    }

    Expr integerToPointer(Expr value, PointerType to, Span span) {
        return fold.cast(Op.INTTOPTR, numeric(value, checker.model.sizeType(), span), to, span);
    }

    Expr pointerToInteger(Expr value, CType to, Span span) {
        return numeric(fold.cast(Op.PTRTOINT, value, checker.model.sizeType(), span), to, span);
    }

    /**
     * Converts as if by assignment (C99 6.5.16.1).
     *
     * @param purpose completes "cannot convert A to B", as in "in this assignment"
     */
    Expr assign(Expr value, CType to, String purpose) {
        CType from = value.type();
        Span span = value.span();
        if (from.isError() || to.isError()) return new Expr.Invalid(span);
        if (from.equals(to) && !to.isVoid()) return value;
        if (from instanceof BlockType && TypeResolver.compatible(from, to)) return value;
        if (from.isArithmetic() && to.isArithmetic()) return implicitly(value, to);
        if (from.isArithmetic() && to instanceof VectorType vector)
            return widen(value, vector, span);
        if (to instanceof PointerType pointer) {
            if (isNullPointerConstant(value)) return Folder.zero(to, span);
            if (from instanceof PointerType source)
                return assignPointer(value, source, pointer, purpose);
        }
        if (from instanceof PointerType && to == ScalarType.BOOL) return test(value, span);
        if (from.isInteger() && to.equals(OpaqueType.SAMPLER)) return sampler(value);
        if (from.isInteger() && to instanceof OpaqueType && Folder.isZero(value))
            return Folder.zero(to, span);
        return checker.error(
                withAdvice(
                        Diagnostic.error(span, "cannot convert " + describe(from, to, purpose)),
                        from,
                        to));
    }

    /** Converts between numbers where the source has no cast. */
    Expr implicitly(Expr value, CType to) {
        Expr result = numeric(value, to, value.span());
        if (value instanceof Expr.Literal from && result instanceof Expr.Literal converted)
            checker.valueWarnings.converted(from, converted);
        else if (checker.doubles != null) checker.doubles.converted(value, to);
        return result;
    }

    private static String describe(CType from, CType to, String purpose) {
        return "'" + from + "' to '" + to + "' " + purpose;
    }

    /** Adds the usual way to get from one type to another, if there is one. */
    static Diagnostic withAdvice(Diagnostic error, CType from, CType to) {
        if (from instanceof VectorType && to instanceof VectorType && from.lanes() == to.lanes()) {
            return error.help("convert_" + to + "() converts the values");
        }
        return error;
    }

    private Expr sampler(Expr bits) {
        if (!(bits instanceof Expr.Literal))
            return checker.error(bits.span(), "a sampler must be made from a constant");
        return new Expr.Unary(
                Op.MAKE_SAMPLER,
                numeric(bits, ScalarType.INT, bits.span()),
                OpaqueType.SAMPLER,
                bits.span());
    }

    private Expr assignPointer(Expr value, PointerType from, PointerType to, String purpose) {
        Span span = value.span();
        if (!to.space().encloses(from.space()) || changesInnerSpace(from.target(), to.target())) {
            return checker.error(
                    span,
                    "cannot convert "
                            + describe(from, to, purpose)
                            + ": the address spaces differ");
        }
        int lost = from.pointee().qualifiers() & ~to.pointee().qualifiers();
        if (to.space() == AddressSpace.CONSTANT) lost &= ~QualType.CONST;
        if (!from.target().isVoid()
                && !to.target().isVoid()
                && !TypeResolver.compatible(from.target(), to.target())) {
            checker.diagnostics.warning(
                    Warning.POINTER_TYPES,
                    span,
                    "converting " + describe(from, to, purpose) + " changes the type pointed to");
        } else if ((lost & (QualType.CONST | QualType.VOLATILE)) != 0) {
            checker.diagnostics.warning(
                    Warning.DISCARDED_QUALIFIERS,
                    span,
                    "converting %s drops '%s'"
                            .formatted(
                                    describe(from, to, purpose),
                                    (lost & QualType.CONST) != 0 ? "const" : "volatile"));
        }
        return pointer(value, to, span);
    }

    private static boolean changesInnerSpace(CType from, CType to) {
        return from instanceof PointerType a
                && to instanceof PointerType b
                && (a.space() != b.space() || changesInnerSpace(a.target(), b.target()));
    }

    /** Evaluates an expression only for its effects. */
    static Expr discard(Expr value, Span span) {
        return new Expr.Sequence(new Stmt.Evaluate(value), null, SpecialType.VOID, span);
    }
}
