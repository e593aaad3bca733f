package dev.quern.driver.abi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;

/** The host's memory, by address. */
public final class Pointers {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private Pointers() {}

    public static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    /** An element of an array of pointers, sizes or other 64-bit numbers. */
    public static long getWord(long array, long index) {
        return ALL.get(JAVA_LONG_UNALIGNED, array + index * Long.BYTES);
    }

    public static long[] getWords(long array, int count) {
        var words = new long[count];
        for (int i = 0; i < count; i++) words[i] = getWord(array, i);
        return words;
    }

    public static byte[] getBytes(long address, long size) {
        var bytes = new byte[Math.toIntExact(size)];
        MemorySegment.copy(ALL, address, MemorySegment.ofArray(bytes), 0, size);
        return bytes;
    }

    /** The bytes before the first NUL, but no more than {@code most}. */
    public static byte[] getChars(long address, long most) {
        // MemorySegment.getString reads whole words, which may reach into an unmapped page.
        long length = 0;
        while (length != most && ALL.get(JAVA_BYTE, address + length) != 0) length++;
        return getBytes(address, length);
    }

    /** A C string; empty for a null pointer. */
    public static String getString(long address) {
        return address == 0 ? "" : new String(getChars(address, Long.MAX_VALUE), UTF_8);
    }

    /** Does nothing for a null pointer, as OpenCL's optional results ask. */
    public static void putInt(long address, int value) {
        if (address != 0) ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    /** Does nothing for a null pointer. */
    public static void putWord(long address, long value) {
        if (address != 0) ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    /** Does nothing for a null pointer. */
    public static void putBytes(long address, byte[] bytes) {
        if (address != 0)
            MemorySegment.copy(MemorySegment.ofArray(bytes), 0, ALL, address, bytes.length);
    }

    public static MemorySegment segment(long address, long size) {
        return ALL.asSlice(address, size);
    }
}
