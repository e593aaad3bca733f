package dev.quern.builtin.type;

import dev.quern.abi.AddressSpace;

import org.jspecify.annotations.Nullable;

/** A pointer. What it points to always has an address space. */
public record PointerType(QualType pointee) implements CType {
    public PointerType {
        if (pointee.space() == null) {
            throw new IllegalArgumentException("no address space on " + pointee);
        }
    }

    public static PointerType to(CType target, AddressSpace space) {
        return new PointerType(QualType.of(target, space));
    }

    /** A pointer whose target has the given {@link QualType} qualifiers. */
    public static PointerType to(CType target, AddressSpace space, int qualifiers) {
        return new PointerType(new QualType(target, qualifiers, space, 0));
    }

    /** The unqualified type pointed to. */
    public CType target() {
        return pointee.type();
    }

    public AddressSpace space() {
        return pointee.spaceOrPrivate();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PointerType that && pointee.equals(that.pointee);
    }

    @Override
    public int hashCode() {
        return pointee.hashCode() + 1;
    }

    @Override
    public String toString() {
        if (target() instanceof ArrayType array) {
            return pointee.withType(array.innermost()) + " (*)" + array.dimensions();
        }
        return pointee + " *";
    }
}
