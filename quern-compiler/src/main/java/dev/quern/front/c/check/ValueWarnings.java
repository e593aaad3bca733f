package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Constant;
import dev.quern.source.Diagnostic;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.Set;

/** Warns of values that are thrown away, changed in passing, or taken from where there is none. */
final class ValueWarnings {
    private static final int DIMENSIONS = 3;

    private final Checker checker;
    private final Set<Variable> arrayParameters = new HashSet<>();

    ValueWarnings(Checker checker) {
        this.checker = checker;
    }

    /** Looks at an expression that is evaluated only for its effects. */
    void discarded(Expression syntax, Expr value) {
        if (value instanceof Expr.Assign || value.isError() || value.type().isVoid()) return;
        if (value instanceof Expr.Load load && load.place().qualType().isVolatile()) return;
        Expression idle = idlePart(syntax);
        if (idle == null) {
            if (value instanceof Expr.BuiltinCall call
                    && call.callee().isPure()
                    && syntax.span().expansion() == null) {
                String name = call.callee().name();
                checker.warnIfRun(
                        Warning.UNUSED_VALUE,
                        call.span(),
                        "'" + name + "' only gives a result, which is not used");
            }
        } else if (idle instanceof Expression.Binary test && test.operator().isComparison()) {
            checker.warnIfRun(
                    Warning.UNUSED_COMPARISON,
                    idle.span(),
                    "the result of this comparison is not used");
        } else {
            checker.warnIfRun(Warning.UNUSED_VALUE, idle.span(), "this value is not used");
        }
    }

    /** The last operation, if it has no effect. A macro may give a value that few uses want. */
    private static @Nullable Expression idlePart(Expression syntax) {
        if (syntax.span().expansion() != null) return null;
        if (syntax instanceof Expression.Parenthesized group) return idlePart(group.inner());
        if (syntax instanceof Expression.Comma comma) return idlePart(comma.items().getLast());
        if (syntax instanceof Expression.Binary binary)
            return binary.operator().isLogical() ? idlePart(binary.right()) : syntax;
        if (syntax instanceof Expression.Conditional choice) {
            Expression then = choice.then();
            return then == null || idlePart(then) == null ? null : idlePart(choice.otherwise());
        }
        return syntax instanceof Expression.Name
                        || syntax instanceof Expression.Numeral
                        || syntax instanceof Expression.Unary
                        || syntax instanceof Expression.Index
                        || syntax instanceof Expression.Member
                        || syntax instanceof Expression.Cast
                        || syntax instanceof Expression.Measure
                ? syntax
                : null;
    }

    /** Looks at a place that is read or written. */
    void accessed(Place place) {
        Place at = place instanceof Place.Lanes lanes ? lanes.base() : place;
        for (; at instanceof Place.Part part; at = part.base()) {
            if (part.offset() instanceof Expr.Literal offset
                    && part.base().type() instanceof ArrayType array) element(part, array, offset);
        }
    }

    private void element(Place.Part part, ArrayType array, Expr.Literal offset) {
        long stride = checker.model.sizeOf(array.element());
        // A member of one element or none stands for an array of any length.
        boolean isOpen =
                !array.isComplete() || (array.length() <= 1 && part.base() instanceof Place.Part);
        if (stride == 0 || isOpen) return;
        long index = offset.integer() / stride;
        if (index >= 0 && index < array.length()) return;
        var warning =
                Diagnostic.warning(
                        Warning.ARRAY_BOUNDS,
                        part.span(),
                        "'" + array + "' has no element " + index);
        checker.warnIfRun(
                part.base() instanceof Place.Named named
                        ? warning.note(named.variable().span(), "declared here")
                        : warning);
    }

    /** Looks at a constant that has been converted to another type with no cast. */
    void converted(Expr.Literal from, Expr.Literal to) {
        ScalarType source = Conversions.element(from.type());
        ScalarType target = Conversions.element(to.type());
        if (!target.isInteger() || target == ScalarType.BOOL) return;
        if (source.isFloating()) {
            // Arithmetic such as n * 0.75f is meant to be rounded.
            double value = ((Constant.Scalar) from.value()).real();
            if (value != (double) to.integer() && isNumeral(from))
                changed(Warning.LITERAL_CONVERSION, from, from.span().text(), to);
        } else if (target.bytes() < source.bytes()) {
            // A mask or a byte may be written with either sign.
            long lost = from.integer() >> (target.bits() - 1);
            if (lost < -2 || lost > 1)
                changed(Warning.CONSTANT_CONVERSION, from, Long.toString(from.integer()), to);
        }
    }

    private static boolean isNumeral(Expr.Literal literal) {
        String text = literal.span().text();
        return literal.span().expansion() == null
                && !text.isEmpty()
                && (Character.isDigit(text.charAt(0)) || text.charAt(0) == '.');
    }

    private void changed(Warning kind, Expr.Literal from, String value, Expr.Literal to) {
        String message =
                "converting to '%s' changes %s to %d".formatted(to.type(), value, to.integer());
        checker.warnIfRun(
                Diagnostic.warning(kind, from.span(), message).help("add a cast if that is meant"));
    }

    void called(Expr.BuiltinCall call) {
        if (call.arguments().size() != 1
                || !(call.arguments().getFirst() instanceof Expr.Literal dimension)) return;
        switch (call.callee().name()) {
            case "get_global_id",
                    "get_local_id",
                    "get_group_id",
                    "get_global_offset",
                    "get_global_size",
                    "get_local_size",
                    "get_enqueued_local_size",
                    "get_num_groups" -> {
                if (dimension.integer() < DIMENSIONS) return;
                checker.warnIfRun(
                        Warning.WORK_ITEM_DIMENSION,
                        dimension.span(),
                        "a range has the dimensions 0, 1 and 2, not " + dimension.integer());
            }
            default -> {}
        }
    }

    void returned(Expr value, CType result) {
        if (!(result instanceof PointerType) || !(value.type() instanceof PointerType)) return;
        StaticAddress address = StaticAddress.heldBy(value);
        Variable base = address == null ? null : address.base();
        if (base != null && base.space() == AddressSpace.PRIVATE) {
            checker.warnIfRun(
                    Warning.RETURN_STACK_ADDRESS,
                    value.span(),
                    "this returns the address of '" + base.name() + "', which ends with the call");
        }
    }

    void declaredAsArray(Variable parameter) {
        arrayParameters.add(parameter);
    }

    void measured(Expression.Measure measure) {
        if (measure.dimension() == Expression.Dimension.SIZEOF
                && measure.type().specifiers().type() instanceof TypeSpecifier.TypeOfExpression of
                && ExpressionChecker.withoutParentheses(of.operand())
                        instanceof Expression.Name name
                && checker.symbols.find(name.text()) instanceof Variable variable
                && arrayParameters.contains(variable)) {
            checker.warnIfRun(
                    Warning.SIZEOF_ARRAY_ARGUMENT,
                    measure.span(),
                    "the parameter '"
                            + name.text()
                            + "' is a pointer, so this is not the array's size");
        }
    }
}
