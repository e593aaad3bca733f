package dev.quern.builtin.type;

/** The types that have no values. */
public enum SpecialType implements CType {
    VOID,
    /** The type of something already reported as wrong; it causes no further messages. */
    ERROR;

    @Override
    public boolean isComplete() {
        return this == ERROR;
    }

    @Override
    public String toString() {
        return this == VOID ? "void" : "<error>";
    }
}
