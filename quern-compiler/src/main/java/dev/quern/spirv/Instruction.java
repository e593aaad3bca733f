package dev.quern.spirv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.source.BuildException;

/** One instruction of a module. Words count as in the specification: word 0 holds the opcode. */
public final class Instruction {
    private final int[] words;
    private final int start;
    private final int index;
    private final int byteOffset;

    Instruction(int[] words, int start, int index, int byteOffset) {
        this.words = words;
        this.start = start;
        this.index = index;
        this.byteOffset = byteOffset;
    }

    public int opcode() {
        return words[start] & 0xFFFF;
    }

    /** The number of words. */
    public int length() {
        return words[start] >>> 16;
    }

    /** How many instructions come before it. */
    public int index() {
        return index;
    }

    public int word(int position) {
        if (position >= length()) throw malformed("has too few operands");
        return words[start + position];
    }

    /** An optional operand. */
    public int word(int position, int absent) {
        return position < length() ? words[start + position] : absent;
    }

    /** A number that takes one word for up to 32 bits, and otherwise two. */
    public long number(int position, int bits) {
        long low = Integer.toUnsignedLong(word(position));
        return bits <= Integer.SIZE ? low : low | (long) word(position + 1) << Integer.SIZE;
    }

    public String string(int position) {
        var bytes = new byte[stringLength(position)];
        for (int i = 0; i < bytes.length; i++) bytes[i] = character(position, i);
        return new String(bytes, UTF_8);
    }

    /** The position of the operand that follows a string. */
    public int afterString(int position) {
        return position + stringLength(position) / Integer.BYTES + 1;
    }

    private int stringLength(int position) {
        for (int i = 0; i < (length() - position) * Integer.BYTES; i++) {
            if (character(position, i) == 0) return i;
        }
        throw malformed("has a string with no end");
    }

    private byte character(int position, int i) {
        return (byte) (word(position + i / Integer.BYTES) >> (i % Integer.BYTES * Byte.SIZE));
    }

    /** The instruction that an {@code OpSpecConstantOp} performs. */
    public Instruction embedded() {
        var inner = new int[Math.max(length() - 1, 1)];
        inner[0] = inner.length << 16 | (word(3) & 0xFFFF);
        for (int i = 1; i < inner.length; i++) inner[i] = word(i < 3 ? i : i + 1);
        return new Instruction(inner, 0, index, byteOffset);
    }

    /** An error whose problem goes on from "the instruction". */
    public BuildException malformed(String problem) {
        return new BuildException(
                "malformed SPIR-V: instruction %s, at byte %s, %s"
                        .formatted(index + 1, byteOffset, problem));
    }
}
