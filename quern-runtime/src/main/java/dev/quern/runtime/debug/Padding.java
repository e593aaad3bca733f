package dev.quern.runtime.debug;

import dev.quern.abi.DataLayout;

import org.jspecify.annotations.Nullable;

/** Tells the undefined bytes that are only padding from those that belong to a value. */
final class Padding {
    private Padding() {}

    /**
     * Whether padding accounts for the undefined bytes of a write to a buffer.
     *
     * @param element the buffer's declared type, if it has one
     * @param isCopy whether the write copies a struct or an array, whose type the IR has lost
     */
    static boolean explains(
            @Nullable DataLayout element, long offset, byte[] undefined, boolean isCopy) {
        boolean isTypeKnown =
                element != null
                        && element.size() > 0
                        && (!isCopy || element instanceof DataLayout.Struct);
        boolean anyDefined = false;
        boolean allPadding = true;
        for (int i = 0; i < undefined.length; i++) {
            if (undefined[i] == 0) anyDefined = true;
            else
                allPadding &=
                        element != null
                                && isTypeKnown
                                && mayBePadding(element, (offset + i) % element.size());
        }
        return anyDefined && (isTypeKnown ? allPadding : isCopy);
    }

    private static boolean mayBePadding(DataLayout layout, long offset) {
        return switch (layout) {
            case DataLayout.Numeric numeric ->
                    offset >= (long) numeric.lanes() * numeric.scalar().size();
            case DataLayout.Array array ->
                    mayBePadding(array.element(), offset % array.element().size());
            case DataLayout.Struct struct -> mayBePadding(struct, offset);
            case DataLayout.Opaque _ -> true;
        };
    }

    /** A byte of a union may be padding if it is so for any one member. */
    private static boolean mayBePadding(DataLayout.Struct struct, long offset) {
        for (DataLayout.Field field : struct.fields()) {
            long within = offset - field.offset();
            boolean isSpare =
                    within < 0
                            || within >= field.layout().size()
                            || mayBePadding(field.layout(), within);
            if (isSpare == struct.isUnion()) return isSpare;
        }
        return !struct.isUnion();
    }
}
