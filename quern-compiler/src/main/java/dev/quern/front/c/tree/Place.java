package dev.quern.front.c.tree;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.QualType;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * An lvalue. It appears in the tree only under a node that reads it, writes it or takes its
 * address.
 */
public sealed interface Place extends Expr {
    /** The type with its qualifiers, its address space and any lowered alignment. */
    QualType qualType();

    @Override
    default CType type() {
        return qualType().type();
    }

    /** The variable that this is or is part of; null if it is reached through a pointer. */
    default @Nullable Variable root() {
        if (this instanceof Named named) return named.variable;
        if (this instanceof Temporary temporary) return temporary.variable;
        if (this instanceof Part part) return part.base.root();
        if (this instanceof Lanes lanes) return lanes.base.root();
        return this instanceof Lane lane ? lane.base.root() : null;
    }

    record Named(Variable variable, Span span) implements Place {
        @Override
        public QualType qualType() {
            return variable.type();
        }
    }

    /** An unnamed private object, initialised each time it is reached. */
    record Temporary(Variable variable, Initializer initializer, Span span) implements Place {
        @Override
        public QualType qualType() {
            return variable.type();
        }
    }

    record Pointee(Expr pointer, QualType qualType, Span span) implements Place {}

    /** A member or an element, {@code offset} bytes into the base. */
    record Part(Place base, Expr offset, QualType qualType, Span span) implements Place {}

    /**
     * A swizzle, where -1 is the padding lane of a 3-vector. Nested swizzles are merged, so the
     * base is always a whole vector.
     */
    record Lanes(Place base, List<Integer> lanes, QualType qualType, Span span) implements Place {}

    /** The component of a vector at an {@code int} or {@code long} index that is not constant. */
    record Lane(Place base, Expr index, QualType qualType, Span span) implements Place {}
}
