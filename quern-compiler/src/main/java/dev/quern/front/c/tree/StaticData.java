package dev.quern.front.c.tree;

import java.util.List;

/** The bytes of an object that are known at compile time. */
public final class StaticData {
    /** The pointer at byte {@code at} holds the address of {@code target} plus an offset. */
    public record Address(long at, Variable target, long offset) {}

    private final byte[] bytes;
    private final List<Address> addresses;

    public StaticData(byte[] bytes, List<Address> addresses) {
        this.bytes = bytes;
        this.addresses = List.copyOf(addresses);
    }

    /** The leading bytes, little-endian and not to be modified. The rest are zero. */
    public byte[] bytes() {
        return bytes;
    }

    public List<Address> addresses() {
        return addresses;
    }
}
