package dev.quern.front.type;

import org.jspecify.annotations.Nullable;

import java.util.Locale;

/** An image. Its access qualifier is part of its type. */
public record ImageType(Shape shape, Access access) implements CType {
    /** What the name of an image type says. */
    public enum Shape {
        IMAGE1D,
        IMAGE1D_ARRAY,
        IMAGE1D_BUFFER,
        IMAGE2D,
        IMAGE2D_ARRAY,
        IMAGE2D_DEPTH,
        IMAGE2D_ARRAY_DEPTH,
        IMAGE3D;

        /** The name of the type without its {@code _t}, such as {@code image2d_array}. */
        public String stem() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a kernel may do with an image. */
    public enum Access {
        READ_ONLY,
        WRITE_ONLY,
        READ_WRITE;

        public String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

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
        return access.keyword() + " " + shape.stem() + "_t";
    }
}
