package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Statement;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Checks an {@code asm} statement. Only one with no instructions can be compiled, and it has only
 * the effects of its operands: it copies tied inputs to outputs, and is an optimisation barrier for
 * values and memory.
 */
final class AssemblyChecker {
    private final Checker checker;
    private final Statement.Assembly syntax;
    private final SequenceBuilder steps;

    /** Each output, or null for a faulty one. */
    private final List<@Nullable Place> outputs = new ArrayList<>();

    /** What each output is given, once all inputs have been read. */
    private final List<Expr.Assign> results = new ArrayList<>();

    private boolean touchesMemory;

    AssemblyChecker(Checker checker, Statement.Assembly syntax) {
        this.checker = checker;
        this.syntax = syntax;
        steps = new SequenceBuilder(checker, syntax.span());
    }

    Stmt check() {
        if (hasInstructions(text(syntax.template()))) {
            checker.error(syntax.span(), "inline assembly is not supported");
            return Stmt.NOTHING;
        }
        if (checker.body == null && !(syntax.outputs().isEmpty() && syntax.inputs().isEmpty())) {
            checker.error(syntax.span(), "assembly outside a function cannot have operands");
            return Stmt.NOTHING;
        }
        for (Statement.Operand operand : syntax.outputs()) outputs.add(output(operand));
        for (Statement.Operand operand : syntax.inputs()) input(operand);
        for (Expression.StringLiteral clobber : syntax.clobbers())
            touchesMemory |= text(clobber).equals("memory");
        if (touchesMemory) steps.fence();
        for (Expr.Assign result : results) steps.run(result);
        return steps.asStatement();
    }

    private String text(Expression.StringLiteral literal) {
        return checker.literals.text(literal);
    }

    /** Whether there is more than space and comments, in the spelling of any common assembler. */
    private static boolean hasInstructions(String template) {
        return !template.replaceAll("(?s)/\\*.*?\\*/|(//|#|;)[^\\n]*", "").isBlank();
    }

    private @Nullable Place output(Statement.Operand operand) {
        String constraint = text(operand.constraint());
        Span span = operand.value().span();
        Expr target = checker.expressions.check(operand.value());
        if (!constraint.startsWith("=") && !constraint.startsWith("+")) {
            checker.error(
                    operand.constraint().span(),
                    "an output's constraint must start with '=' or '+'");
            return null;
        }
        if (isInMemory(constraint) && target.type() instanceof ArrayType) {
            touch(target);
            return null;
        }
        Place written = checker.accesses.writable(target, span);
        if (written == null) return null;
        Place place = pinned(written);
        if (isInMemory(constraint)) touch(place);
        if (constraint.startsWith("+") && !place.type().isAggregate())
            give(place, new Expr.Load(place));
        return place;
    }

    /** The same lvalue, with its pointers and indices evaluated once, now. */
    private Place pinned(Place place) {
        Span span = place.span();
        if (place instanceof Place.Pointee pointee)
            return new Place.Pointee(steps.keep(pointee.pointer()), place.qualType(), span);
        if (place instanceof Place.Part part)
            return new Place.Part(
                    pinned(part.base()), steps.keep(part.offset()), place.qualType(), span);
        if (place instanceof Place.Lanes lanes)
            return new Place.Lanes(pinned(lanes.base()), lanes.lanes(), place.qualType(), span);
        if (place instanceof Place.Lane lane)
            return new Place.Lane(
                    pinned(lane.base()), steps.keep(lane.index()), place.qualType(), span);
        return place;
    }

    private static boolean isInMemory(String constraint) {
        return constraint.contains("m") && !constraint.contains("r") && !constraint.contains("[");
    }

    /** Notes that the statement may access an operand in memory, though it never does. */
    private void touch(Expr operand) {
        if (operand instanceof Place place) {
            pinned(place);
            touchesMemory |= place.qualType().spaceOrPrivate() != AddressSpace.PRIVATE;
        } else {
            steps.run(operand);
        }
    }

    private void give(Place output, Expr value) {
        results.add(new Expr.Assign(output, steps.hide(value), output.type(), output.span()));
    }

    private void input(Statement.Operand operand) {
        String constraint = text(operand.constraint());
        Span span = operand.constraint().span();
        Expr given = checker.expressions.check(operand.value());
        if (constraint.contains("=") || constraint.contains("+")) {
            checker.error(span, "an input's constraint cannot have '=' or '+'");
        } else if (constraint.matches("%?(\\d+|\\[.*])")) {
            tie(constraint.replace("%", ""), checker.expressions.read(given), span);
        } else if (isInMemory(constraint)) {
            touch(given);
        } else {
            steps.run(checker.expressions.read(given));
        }
    }

    /** An input that shares its register with an output, so that the output gets its bits. */
    private void tie(String reference, Expr value, Span span) {
        for (int i = 0; i < outputs.size(); i++) {
            String name = "[" + syntax.outputs().get(i).name() + "]";
            if (!reference.equals(Integer.toString(i)) && !reference.equals(name)) continue;
            Place output = outputs.get(i);
            Expr bits = output == null || value.isError() ? null : bitsAs(value, output.type());
            if (output != null && bits != null && !bits.isError()) give(output, bits);
            return;
        }
        checker.error(span, "there is no output " + reference + " to tie this input to");
    }

    private Expr bitsAs(Expr value, CType type) {
        CType from = value.type();
        if (from.equals(type)) return value;
        if (from.isInteger() && type.isInteger())
            return checker.conversions.numeric(value, type, value.span());
        if (from instanceof PointerType source
                && type instanceof PointerType pointer
                && source.space() == pointer.space())
            return checker.conversions.pointer(value, pointer, value.span());
        return checker.casts.reinterpret(value, type, value.span());
    }
}
