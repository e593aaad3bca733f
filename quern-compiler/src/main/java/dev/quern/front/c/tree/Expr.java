package dev.quern.front.c.tree;

import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A checked expression. Its operands are values, not places, unless a node says otherwise. */
public sealed interface Expr
        permits Place,
                Expr.Invalid,
                Expr.Literal,
                Expr.Load,
                Expr.AddressOf,
                Expr.Unary,
                Expr.Binary,
                Expr.Compare,
                Expr.Logical,
                Expr.Conditional,
                Expr.Select,
                Expr.Assign,
                Expr.Update,
                Expr.Current,
                Expr.Sequence,
                Expr.Call,
                Expr.BuiltinCall,
                Expr.Closure,
                Expr.Compose,
                Expr.Swizzle,
                Expr.Extract {
    CType type();

    Span span();

    default boolean isError() {
        return type().isError();
    }

    /** Whether this condition is seen to have the given value whenever it is evaluated. */
    default boolean isAlways(boolean truth) {
        // This is asked at each link of a chain of && or ||, so it must not go down all of it.
        return isAlways(truth, 16);
    }

    private boolean isAlways(boolean truth, int depth) {
        if (this instanceof Literal literal) return Constant.matches(literal.value(), 0) != truth;
        if (depth == 0) return false;
        if (this instanceof Binary not && not.op == Op.XOR && type() == ScalarType.BOOL)
            return not.left.isAlways(!truth, depth - 1);
        if (!(this instanceof Logical chain)) return false;
        return chain.isAnd == truth
                ? chain.right.isAlways(truth, depth - 1) && chain.left.isAlways(truth, depth - 1)
                : chain.right.isAlways(truth, depth - 1) || chain.left.isAlways(truth, depth - 1);
    }

    /** Stands for an expression whose fault has been reported. */
    record Invalid(Span span) implements Expr {
        @Override
        public CType type() {
            return SpecialType.ERROR;
        }
    }

    /** A number, a vector of them, or a null pointer or event. */
    record Literal(Constant value, CType type, Span span) implements Expr {
        /** A scalar integer's value, extended as its type demands. */
        public long integer() {
            var scalar = (Constant.Scalar) value;
            ScalarType element = type.scalar();
            return element != null && element.isSigned() ? scalar.signed() : scalar.bits();
        }
    }

    record Load(Place place) implements Expr {
        @Override
        public CType type() {
            return place.type();
        }

        @Override
        public Span span() {
            return place.span();
        }
    }

    record AddressOf(Place place, PointerType type, Span span) implements Expr {}

    /** A cast, which does nothing if the IR types are the same, or an operation on one value. */
    record Unary(Op op, Expr operand, CType type, Span span) implements Expr {}

    /**
     * Arithmetic or {@code PTRADD}. A sum that {@code contracts} may fuse with a product under it.
     */
    record Binary(Op op, Expr left, Expr right, boolean contracts, CType type, Span span)
            implements Expr {}

    /** A comparison, which gives {@code bool}, or a vector with all bits set in its true lanes. */
    record Compare(Comparison comparison, Expr left, Expr right, CType type, Span span)
            implements Expr {}

    /** {@code &&} or {@code ||} on {@code bool}; the right side is evaluated only if needed. */
    record Logical(boolean isAnd, Expr left, Expr right, Span span) implements Expr {
        @Override
        public CType type() {
            return ScalarType.BOOL;
        }
    }

    record Conditional(Expr condition, Expr then, Expr otherwise, CType type, Span span)
            implements Expr {}

    /**
     * Evaluates all three vectors, and takes {@code then} in the lanes where the mask is negative.
     */
    record Select(Expr mask, Expr then, Expr otherwise, CType type, Span span) implements Expr {}

    record Assign(Place target, Expr value, CType type, Span span) implements Expr {}

    /**
     * Stores a value computed from the target's {@link Current} one, and gives the old or the new.
     */
    record Update(Place target, Expr value, boolean givesOld, CType type, Span span)
            implements Expr {}

    /** The value of the innermost {@link Update}'s target. */
    record Current(CType type, Span span) implements Expr {}

    /** Runs a statement, then gives the result's value; void if there is none. */
    record Sequence(Stmt first, @Nullable Expr result, CType type, Span span) implements Expr {}

    record Call(FunctionSymbol callee, List<Expr> arguments, CType type, Span span)
            implements Expr {}

    record BuiltinCall(Overload callee, List<Expr> arguments, CType type, Span span)
            implements Expr {}

    /**
     * A block. It has no value at run time: a call passes the {@code captured} variables to the
     * function, after the block's own arguments.
     */
    record Closure(FunctionSymbol function, List<Variable> captured, CType type, Span span)
            implements Expr {}

    /** A vector made of scalars and shorter vectors. A lone scalar fills every lane. */
    record Compose(List<Expr> parts, CType type, Span span) implements Expr {}

    /** Lanes picked from one vector, or from two of a type laid end to end; -1 picks nothing. */
    record Swizzle(Expr first, @Nullable Expr second, List<Integer> lanes, CType type, Span span)
            implements Expr {}

    /** The lane of a vector at an {@code int} or {@code long} index. */
    record Extract(Expr vector, Expr index, CType type, Span span) implements Expr {}
}
