package dev.quern.runtime;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;

/** Turns Java values into the bytes of by-value kernel arguments. */
final class ValueBytes {
    private ValueBytes() {}

    /** The value's bytes in the layout, or null if the value does not fit it. */
    static byte @Nullable [] encode(DataLayout layout, @Nullable Object value) {
        if (value instanceof MemorySegment segment) {
            boolean fits = segment.byteSize() == layout.size();
            return fits ? segment.toArray(ValueLayout.JAVA_BYTE) : null;
        }
        if (value == null || !(layout instanceof DataLayout.Numeric numeric)) return null;
        var bytes = new byte[(int) numeric.size()];
        if (numeric.lanes() == 1) return put(bytes, 0, numeric.scalar(), value) ? bytes : null;
        if (!value.getClass().isArray() || Array.getLength(value) != numeric.lanes()) return null;
        for (int lane = 0; lane < numeric.lanes(); lane++) {
            if (!put(bytes, lane, numeric.scalar(), Array.get(value, lane))) return null;
        }
        return bytes;
    }

    /** What {@link #encode} takes for a layout, for messages. */
    static String expectation(DataLayout layout) {
        if (!(layout instanceof DataLayout.Numeric numeric)) {
            String record = layout instanceof DataLayout.Struct ? "a record or " : "";
            return record + "a MemorySegment of " + layout.size() + " bytes";
        }
        String type =
                switch (numeric.scalar()) {
                    case BOOL, CHAR, UCHAR -> "byte";
                    case SHORT, USHORT -> "short";
                    case INT, UINT -> "int";
                    case LONG, ULONG -> "long";
                    case HALF, FLOAT -> "float";
                    case DOUBLE -> "double";
                };
        return "a Java " + type + (numeric.lanes() == 1 ? "" : "[" + numeric.lanes() + "]");
    }

    @SuppressWarnings("IfChainToSwitch") // A pattern switch takes milliseconds to link.
    private static boolean put(byte[] bytes, int lane, ScalarType type, @Nullable Object value) {
        long bits;
        if (value instanceof Float real && type == ScalarType.FLOAT) {
            bits = Float.floatToRawIntBits(real);
        } else if (value instanceof Float real && type == ScalarType.HALF) {
            bits = Float.floatToFloat16(real);
        } else if (value instanceof Double real && type == ScalarType.DOUBLE) {
            bits = Double.doubleToRawLongBits(real);
        } else if (value instanceof Number number && holdsBitsOf(number, type)) {
            bits = number.longValue();
        } else {
            return false;
        }
        for (int i = 0; i < type.size(); i++) {
            bytes[lane * type.size() + i] = (byte) (bits >> (8 * i));
        }
        return true;
    }

    private static boolean holdsBitsOf(Number number, ScalarType type) {
        return switch (type) {
            case BOOL, CHAR, UCHAR -> number instanceof Byte;
            case SHORT, USHORT, HALF -> number instanceof Short;
            case INT, UINT -> number instanceof Integer;
            case LONG, ULONG -> number instanceof Long;
            case FLOAT, DOUBLE -> false;
        };
    }
}
