package dev.quern.ir;

import dev.quern.abi.AddressSpace;

import java.util.List;

/**
 * A variable outside any function's frame. As a value, it is the variable's address. Copies of a
 * module share their globals, so one is not changed once its module is built.
 */
public final class Global implements Value {
    /** The pointer at byte {@code at} of the initial data holds {@code target + offset}. */
    public record Address(long at, Global target, long offset) {}

    private final String name;
    private final String sourceName;
    private final Type.Pointer type;
    private final long size;
    private final int alignment;
    private final boolean readOnly;
    private byte[] data = new byte[0];
    private List<Address> addresses = List.of();

    /**
     * Makes a variable that starts as zeros, or undefined if it is local.
     *
     * @param name unique in the module
     * @param sourceName what messages call it
     */
    public Global(
            String name,
            String sourceName,
            AddressSpace space,
            long size,
            int alignment,
            boolean readOnly) {
        this.name = name;
        this.sourceName = sourceName;
        this.type = Type.pointer(space);
        this.size = size;
        this.alignment = alignment;
        this.readOnly = readOnly;
    }

    /** Sets the initial value. It comes after construction because addresses can form cycles. */
    public void initialize(byte[] data, List<Address> addresses) {
        this.data = data;
        this.addresses = List.copyOf(addresses);
    }

    public String name() {
        return name;
    }

    public String sourceName() {
        return sourceName;
    }

    @Override
    public Type.Pointer type() {
        return type;
    }

    public AddressSpace space() {
        return type.space();
    }

    public long size() {
        return size;
    }

    public int alignment() {
        return alignment;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** The initial bytes, little-endian and not to be modified. Any past its end are zero. */
    public byte[] data() {
        return data;
    }

    public List<Address> addresses() {
        return addresses;
    }

    @Override
    public String toString() {
        return "@" + name;
    }
}
