package dev.quern.driver.abi;

import static org.lwjgl.opencl.CL30.CL_INVALID_VALUE;

/** The arguments of one call from C, counted from 0. */
public record Call(long arguments) {
    /** A pointer, a size or a bit field. */
    public long word(int index) {
        return Pointers.getWord(arguments, index);
    }

    /** The arguments after the first few. */
    public Call without(int first) {
        return new Call(arguments + (long) first * Long.BYTES);
    }

    /** A {@code cl_int}, or a {@code cl_uint} that names something. */
    public int integer(int index) {
        return (int) word(index);
    }

    /** A {@code cl_uint} that counts an array. None has 2^31 elements. */
    public int count(int index) {
        int count = integer(index);
        if (count >= 0) return count;
        throw new Refusal(CL_INVALID_VALUE, "a count of " + Integer.toUnsignedString(count));
    }

    public boolean flag(int index) {
        return integer(index) != 0;
    }

    /** A pointer that must not be null. */
    public long pointer(int index, String name) {
        long pointer = word(index);
        if (pointer == 0) throw new Refusal(CL_INVALID_VALUE, name + " is null");
        return pointer;
    }

    /**
     * Answers a query.
     *
     * @param at where its {@code param_value_size}, {@code param_value} and {@code
     *     param_value_size_ret} start
     */
    public void answer(int at, byte[] value) {
        requireRoom(at, value.length);
        Pointers.putBytes(word(at + 1), value);
        Pointers.putWord(word(at + 2), value.length);
    }

    /** Refuses a query whose {@code param_value} is given and is smaller than the answer. */
    public void requireRoom(int at, long size) {
        if (word(at + 1) == 0 || Long.compareUnsigned(word(at), size) >= 0) return;
        throw new Refusal(
                CL_INVALID_VALUE, "the answer has " + size + " bytes, and the room is " + word(at));
    }
}
