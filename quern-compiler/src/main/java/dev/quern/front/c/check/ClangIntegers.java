package dev.quern.front.c.check;

import dev.quern.builtin.family.CheckedArithmetic;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.ir.Comparison;
import dev.quern.ir.Op;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Checks clang's builtins that take integers of any type: for overflow and for alignment. */
final class ClangIntegers {

    private final Invocation call;
    private final Checker checker;
    private final Span span;

    ClangIntegers(Invocation call) {
        this.call = call;
        checker = call.checker();
        span = call.span();
    }

    /** Stores the result, wrapped to the type pointed to, and tells whether that changed it. */
    Expr overflow() {
        CheckedArithmetic arithmetic = Objects.requireNonNull(CheckedArithmetic.named(call.text()));
        List<Expr> values = call.values();
        if (values == null) return call.invalid();
        ScalarType fixed = arithmetic.type();
        var steps = new SequenceBuilder(checker, span);
        var operands = new ArrayList<Expr>();
        for (Expr given : values.subList(0, 2)) {
            Expr operand = fixed == null ? given : call.convert(given, fixed);
            if (operand.isError() || !operand.type().isInteger())
                return call.needs("integers", operand);
            operands.add(steps.keep(operand));
        }
        Expr address = values.get(2);
        if (!(address.type() instanceof PointerType pointer) || !pointer.target().isInteger())
            return call.needs("a pointer to an integer", address);
        if (fixed != null)
            address = call.convert(address, new PointerType(pointer.pointee().withType(fixed)));
        Place target = checker.accesses.writable(checker.accesses.dereference(address, span), span);
        if (target == null) return call.invalid();

        int bytes = Math.max(Integer.BYTES, Conversions.element(target.type()).bytes());
        for (Expr operand : operands)
            bytes = Math.max(bytes, Conversions.element(operand.type()).bytes());
        ScalarType word = ScalarType.integer(bytes, false);
        Expr wrapped =
                binary(arithmetic.op(), as(operands.get(0), word), as(operands.get(1), word));
        if (target.type() == ScalarType.BOOL)
            wrapped = checker.fold.binary(Op.AND, wrapped, 1, span);
        Expr result = steps.keep(as(wrapped, target.type()));
        steps.assign(target, result);
        return steps.giving(
                checker.calls.callHidden(
                        arithmetic.test(),
                        span,
                        widened(operands.get(0), bytes),
                        widened(operands.get(1), bytes),
                        widened(result, bytes)));
    }

    private Expr widened(Expr value, int bytes) {
        return as(value, ScalarType.integer(bytes, Conversions.element(value.type()).isSigned()));
    }

    /** {@code align_up}, {@code align_down} or {@code is_aligned}, of an integer or a pointer. */
    Expr align() {
        Expr given = call.value(0);
        Expr alignment = call.value(1);
        CType type = given.type();
        if (!(type instanceof PointerType) && (!type.isInteger() || type == ScalarType.BOOL))
            return call.needs("an integer or a pointer", given);
        if (!alignment.type().isInteger())
            return call.needs("an integer as the alignment", alignment);
        if (alignment instanceof Expr.Literal known && Long.bitCount(known.integer()) != 1)
            return call.error("needs an alignment that is a power of two");
        var steps = new SequenceBuilder(checker, span);
        Expr value = steps.keep(given);
        Expr bits =
                type instanceof PointerType
                        ? checker.conversions.pointerToInteger(
                                value, checker.model.sizeType(), span)
                        : as(value, Conversions.element(type).toUnsigned());
        Expr zero = Folder.zero(bits.type(), span);
        Expr mask = checker.fold.binary(Op.SUB, as(alignment, bits.type()), 1, span);
        boolean up = call.text().endsWith("_up");
        Expr distance = binary(Op.AND, up ? binary(Op.SUB, zero, bits) : bits, mask);
        if (call.text().endsWith("is_aligned"))
            return steps.giving(checker.fold.compare(Comparison.EQ, distance, zero, span));
        Expr step = up ? distance : binary(Op.SUB, zero, distance);
        // A pointer is moved, not made from an integer, so it keeps its bounds.
        return steps.giving(
                type instanceof PointerType
                        ? new Expr.Binary(Op.PTRADD, value, step, false, type, span)
                        : as(binary(Op.ADD, bits, step), type));
    }

    private Expr as(Expr value, CType type) {
        return checker.conversions.numeric(value, type, span);
    }

    private Expr binary(Op op, Expr left, Expr right) {
        return checker.fold.binary(op, left, right, span);
    }
}
