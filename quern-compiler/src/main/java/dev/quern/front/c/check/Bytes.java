package dev.quern.front.c.check;

import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Constant;

/** Constants as the little-endian bytes that hold them in memory. */
final class Bytes {
    private Bytes() {}

    /** Writes the lanes of a number or vector. */
    static void write(Constant value, ScalarType element, byte[] bytes, int offset) {
        int at = offset;
        for (int lane = 0; lane < value.type().lanes(); lane++) {
            long bits = Folder.bits(value, lane);
            for (int i = 0; i < element.bytes(); i++) bytes[at++] = (byte) (bits >>> (8 * i));
        }
    }

    /** Reads a number or vector. Bytes past the end of the array are zero. */
    static Constant read(ScalarType element, int lanes, byte[] bytes, long offset) {
        long[] values = new long[lanes];
        long at = offset;
        for (int lane = 0; lane < lanes; lane++) {
            for (int i = 0; i < element.bytes(); i++, at++) {
                if (at < bytes.length) values[lane] |= (bytes[(int) at] & 0xffL) << (8 * i);
            }
        }
        return Folder.constant(element.withLanes(lanes), values);
    }
}
