package dev.quern.builtin.type;

/** An enumeration, which behaves as its underlying integer type. */
public final class EnumType implements CType {
    public static final EnumType MEMORY_ORDER = new EnumType("memory_order", ScalarType.UINT);
    public static final EnumType MEMORY_SCOPE = new EnumType("memory_scope", ScalarType.UINT);

    private final String name;
    private final ScalarType underlying;

    /** A new, distinct type; the name is empty if it has none. */
    public EnumType(String name, ScalarType underlying) {
        this.name = name;
        this.underlying = underlying;
    }

    public String name() {
        return name;
    }

    @Override
    public ScalarType scalar() {
        return underlying;
    }

    @Override
    public boolean isInteger() {
        return true;
    }

    @Override
    public String toString() {
        if (this == MEMORY_ORDER || this == MEMORY_SCOPE) {
            return name;
        }
        return "enum " + (name.isEmpty() ? "(unnamed)" : name);
    }
}
