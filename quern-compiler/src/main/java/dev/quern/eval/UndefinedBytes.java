package dev.quern.eval;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** Which bits of some memory are undefined, and the variables that they came from. */
public final class UndefinedBytes {
    private static final int WORD_SHIFT = 2;

    private final byte[] bits;

    /** One for each four bytes; null stands for the variable that the bytes belong to. */
    private @Nullable String @Nullable [] origins;

    /** Memory that is all undefined. */
    public UndefinedBytes(long size) {
        bits = new byte[Math.toIntExact(size)];
        forget();
    }

    /** Makes everything undefined again. */
    public void forget() {
        forget(0, bits.length);
    }

    void forget(long start, long end) {
        Arrays.fill(bits, (int) start, (int) end, (byte) -1);
        if (origins != null) setOrigin(start, end - start, null);
    }

    /** The undefined bits of a number of up to eight bytes. */
    long get(long at, int size) {
        long mask = 0;
        for (int i = 0; i < size; i++) mask |= Byte.toUnsignedLong(bits[(int) at + i]) << (8 * i);
        return mask;
    }

    void set(long at, int size, long mask, @Nullable String origin) {
        for (int i = 0; i < size; i++) bits[(int) at + i] = (byte) (mask >> (8 * i));
        if (mask != 0) setOrigin(at, size, origin);
    }

    void define(long at, long size) {
        Arrays.fill(bits, (int) at, (int) (at + size), (byte) 0);
    }

    /** The undefined bits of a range, or null if it has none. */
    byte @Nullable [] copy(long at, long size) {
        return firstUndefined(at, size) < 0
                ? null
                : Arrays.copyOfRange(bits, (int) at, (int) (at + size));
    }

    void paste(long at, byte[] undefined, @Nullable String origin) {
        System.arraycopy(undefined, 0, bits, (int) at, undefined.length);
        setOrigin(at, undefined.length, origin);
    }

    /** Where a range's first undefined byte came from; {@code owner} if it was never written. */
    String origin(long at, long size, String owner) {
        int first = firstUndefined(at, size);
        String copied = origins == null || first < 0 ? null : origins[first >> WORD_SHIFT];
        return copied == null ? owner : copied;
    }

    private int firstUndefined(long at, long size) {
        for (int i = (int) at; i < at + size; i++) {
            if (bits[i] != 0) return i;
        }
        return -1;
    }

    private void setOrigin(long at, long size, @Nullable String origin) {
        if (size == 0) return;
        if (origins == null) origins = new String[(bits.length >> WORD_SHIFT) + 1];
        int last = (int) ((at + size - 1) >> WORD_SHIFT);
        Arrays.fill(origins, (int) (at >> WORD_SHIFT), last + 1, origin);
    }
}
