package dev.quern.builtin.type;

import dev.quern.abi.AddressSpace;

import org.jspecify.annotations.Nullable;

import java.util.StringJoiner;

/**
 * A type with its qualifiers. Those of an array are those of its elements.
 *
 * @param qualifiers a set of {@link #CONST}, {@link #VOLATILE} and {@link #RESTRICT}
 * @param space null where the source names none and none has been deduced yet
 * @param alignment set by an {@code aligned} typedef, else 0; no part of the type's identity
 */
public record QualType(CType type, int qualifiers, @Nullable AddressSpace space, int alignment) {
    public static final int CONST = 1;
    public static final int VOLATILE = 2;
    public static final int RESTRICT = 4;

    public static QualType of(CType type) {
        return new QualType(type, 0, null, 0);
    }

    public static QualType of(CType type, AddressSpace space) {
        return new QualType(type, 0, space, 0);
    }

    public boolean isConst() {
        return (qualifiers & CONST) != 0;
    }

    public boolean isVolatile() {
        return (qualifiers & VOLATILE) != 0;
    }

    public boolean isRestrict() {
        return (qualifiers & RESTRICT) != 0;
    }

    public AddressSpace spaceOrPrivate() {
        return space == null ? AddressSpace.PRIVATE : space;
    }

    /** This type with more qualifiers. */
    public QualType plus(int more) {
        return (qualifiers | more) == qualifiers
                ? this
                : new QualType(type, qualifiers | more, space, alignment);
    }

    public QualType in(@Nullable AddressSpace newSpace) {
        return newSpace == space ? this : new QualType(type, qualifiers, newSpace, alignment);
    }

    public QualType aligned(int newAlignment) {
        return new QualType(type, qualifiers, space, newAlignment);
    }

    /** Another type under the same qualifiers, such as that of an element. */
    public QualType withType(CType newType) {
        return new QualType(newType, qualifiers, space, alignment);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QualType that
                && qualifiers == that.qualifiers
                && space == that.space
                && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return type.hashCode() * 31 + qualifiers;
    }

    @Override
    public String toString() {
        var words = new StringJoiner(" ");
        if (type instanceof PointerType) {
            words.add(type.toString());
        }
        if (space != null && space != AddressSpace.GENERIC) {
            words.add(space.keyword());
        }
        if (isConst()) {
            words.add("const");
        }
        if (isVolatile()) {
            words.add("volatile");
        }
        if (isRestrict()) {
            words.add("restrict");
        }
        if (!(type instanceof PointerType)) {
            words.add(type.toString());
        }
        return words.toString();
    }
}
