package dev.quern.front.c.tree;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The initial value of an object: zeros, overwritten by each entry in turn. */
public record Initializer(List<Entry> entries) {
    /** A value for {@code size} bytes at an offset; with no value, zeros again. */
    public record Entry(long offset, long size, @Nullable Expr value) {}

    public static Initializer of(Expr value, DataModel model) {
        return new Initializer(List.of(new Entry(0, model.sizeOf(value.type()), value)));
    }

    /** The value given to a whole object of this type, or null if it is built from parts. */
    public @Nullable Expr wholeValue(CType type) {
        Expr value = entries.size() == 1 ? entries.getFirst().value() : null;
        return value != null && value.type().equals(type) ? value : null;
    }
}
