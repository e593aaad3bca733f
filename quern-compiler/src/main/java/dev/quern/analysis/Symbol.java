package dev.quern.analysis;

import org.jspecify.annotations.Nullable;

/**
 * A variable of a {@link Polynomial}.
 *
 * @param number a dimension, an argument's position, or else the id of the instruction behind it
 * @param offset where the integer starts within an argument, in bytes
 * @param size the bytes of that integer
 */
public record Symbol(Kind kind, int number, int offset, int size) {
    /** What a symbol stands for. Later kinds vary more from one work-item to the next. */
    public enum Kind {
        /** An integer that is passed by value, alone or in a vector or struct. */
        ARGUMENT,
        GLOBAL_OFFSET,
        LOCAL_SIZE,
        GLOBAL_SIZE,
        NUM_GROUPS,
        /** Anything else that all work-items agree on. */
        UNIFORM,
        /** How many times a loop has gone round. */
        COUNTER,
        LOCAL_ID,
        /** Anything else that follows from a work-item's place in its group. */
        WITHIN_GROUP,
        GROUP_ID,
        GLOBAL_ID,
        /** Anything else that follows from a work-item's place in the range. */
        COMPUTED,
        /** A value that work-items find in memory, or get from one another. */
        LOADED;

        /** Whether a value of this kind stays the same throughout a launch. */
        public boolean isFixed() {
            return compareTo(UNIFORM) <= 0;
        }
    }

    public Symbol(Kind kind, int number) {
        this(kind, number, 0, 0);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Symbol that && order(that) == 0;
    }

    @Override
    public int hashCode() {
        return (kind.ordinal() * 31 + number) * 31 + offset;
    }

    int order(Symbol other) {
        if (kind != other.kind) return kind.compareTo(other.kind);
        if (number != other.number) return number - other.number;
        return offset != other.offset ? offset - other.offset : size - other.size;
    }

    @Override
    public String toString() {
        return kind + "(" + number + (offset == 0 ? "" : "+" + offset) + ")";
    }
}
