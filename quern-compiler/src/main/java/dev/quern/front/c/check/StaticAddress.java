package dev.quern.front.c.check;

import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

/** An address known at compile time: an offset from a variable or, with none, from null. */
record StaticAddress(@Nullable Variable base, long offset) {
    /** The address that a pointer holds, or null if it is not known. */
    static @Nullable StaticAddress heldBy(Expr pointer) {
        if (pointer instanceof Expr.Literal) return new StaticAddress(null, 0);
        if (pointer instanceof Expr.AddressOf address) return of(address.place());
        if (pointer instanceof Expr.Binary sum && sum.right() instanceof Expr.Literal step) {
            return moved(heldBy(sum.left()), step);
        }
        if (!(pointer instanceof Expr.Unary cast)) return null;
        if (cast.op() != Op.INTTOPTR) return heldBy(cast.operand());
        return cast.operand() instanceof Expr.Literal number
                ? new StaticAddress(null, number.integer())
                : null;
    }

    /** The address of a place, or null if it is not known. */
    static @Nullable StaticAddress of(Place place) {
        if (place instanceof Place.Named named) return new StaticAddress(named.variable(), 0);
        if (place instanceof Place.Pointee pointee) return heldBy(pointee.pointer());
        if (place instanceof Place.Part part && part.offset() instanceof Expr.Literal step) {
            return moved(of(part.base()), step);
        }
        return null;
    }

    private static @Nullable StaticAddress moved(@Nullable StaticAddress start, Expr.Literal step) {
        return start == null ? null : new StaticAddress(start.base, start.offset + step.integer());
    }
}
