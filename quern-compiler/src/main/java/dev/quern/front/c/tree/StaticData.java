package dev.quern.front.c.tree;

import java.util.List;

/**
 * The bytes of an object that are known at compile time.
 *
 * @param bytes the leading bytes, little-endian and not to be modified; the rest are zero
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StaticData(byte[] bytes, List<Address> addresses) {
    /** The pointer at byte {@code at} holds the address of {@code target} plus an offset. */
    public record Address(long at, Variable target, long offset) {}
}
