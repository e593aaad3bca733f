package dev.quern.ir;

import org.jspecify.annotations.Nullable;

/** A function's parameter. */
public final class Param extends Local {
    /** The callee gets a pointer to its own private copy of this many bytes. */
    public record ByValue(long size, int alignment) {}

    private @Nullable ByValue byValue;

    Param(int index, Type type) {
        super(index, type);
    }

    /** Its position. A function numbers its parameters first, so this is also its id. */
    public int index() {
        return id();
    }

    /** The struct that this pointer passes by value, or null. */
    public @Nullable ByValue byValue() {
        return byValue;
    }

    public void setByValue(@Nullable ByValue byValue) {
        this.byValue = byValue;
    }

    @Override
    public String toString() {
        return "%" + (name() == null ? "arg" + id() : name());
    }
}
