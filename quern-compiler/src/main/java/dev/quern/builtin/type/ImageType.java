package dev.quern.builtin.type;

import dev.quern.abi.Access;
import dev.quern.abi.ImageShape;

import org.jspecify.annotations.Nullable;

/** An image. Its access qualifier is part of its type. */
public record ImageType(ImageShape shape, Access access) implements CType {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ImageType that && shape == that.shape && access == that.access;
    }

    @Override
    public int hashCode() {
        return shape.ordinal() * 3 + access.ordinal();
    }

    @Override
    public String toString() {
        return access.keyword() + " " + shape.keyword();
    }
}
