package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

/** A type that only builtins can look into, known by its name in OpenCL C. */
public record OpaqueType(String name) implements CType {
    public static final OpaqueType SAMPLER = new OpaqueType("sampler_t");
    public static final OpaqueType EVENT = new OpaqueType("event_t");
    public static final OpaqueType RESERVATION = new OpaqueType("reserve_id_t");

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof OpaqueType that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
