package dev.quern.abi;

import java.util.Locale;

/** The image types of OpenCL C. */
public enum ImageShape {
    IMAGE1D(1),
    IMAGE1D_BUFFER(1),
    IMAGE1D_ARRAY(1),
    IMAGE2D(2),
    IMAGE2D_DEPTH(2),
    IMAGE2D_ARRAY(2),
    IMAGE2D_ARRAY_DEPTH(2),
    IMAGE3D(3);

    private final int dimensions;

    ImageShape(int dimensions) {
        this.dimensions = dimensions;
    }

    /** The number of spatial coordinates; an array's layer is not one of them. */
    public int dimensions() {
        return dimensions;
    }

    /** The number of coordinates, with an array's layer. */
    public int axes() {
        return dimensions + (isArray() ? 1 : 0);
    }

    public boolean isArray() {
        return this == IMAGE1D_ARRAY || this == IMAGE2D_ARRAY || this == IMAGE2D_ARRAY_DEPTH;
    }

    public boolean isDepth() {
        return this == IMAGE2D_DEPTH || this == IMAGE2D_ARRAY_DEPTH;
    }

    /** The type's name in OpenCL C, such as {@code image2d_t}. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT) + "_t";
    }
}
