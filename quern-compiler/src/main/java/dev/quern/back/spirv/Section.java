package dev.quern.back.spirv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A run of SPIR-V instructions. */
public final class Section {
    /** The most words in one instruction. */
    public static final int MAX_WORDS = 0xFFFF;

    private int[] words = new int[64];
    private int size;

    /** Appends an instruction. */
    public void add(int opcode, int... operands) {
        begin(opcode, operands.length);
        put(operands, operands.length);
    }

    /** Appends an instruction that has a literal string among its operands. */
    public void add(int opcode, int[] before, String text, int... after) {
        byte[] bytes = text.getBytes(UTF_8);
        var packed = new int[bytes.length / Integer.BYTES + 1];
        for (int i = 0; i < bytes.length; i++) packed[i / 4] |= (bytes[i] & 0xFF) << (i % 4 * 8);
        add(opcode, concat(concat(before, packed), after));
    }

    /** Appends an instruction that has a result type and a result. */
    public void addValue(int opcode, int type, int result, int... operands) {
        begin(opcode, operands.length + 2);
        words[size++] = type;
        words[size++] = result;
        put(operands, operands.length);
    }

    /** Appends the instructions of another section. */
    public void addAll(Section other) {
        reserve(other.size);
        put(other.words, other.size);
    }

    /** The operands {@code first}, then the others. */
    public static int[] concat(int[] first, int... others) {
        int[] all = Arrays.copyOf(first, first.length + others.length);
        System.arraycopy(others, 0, all, first.length, others.length);
        return all;
    }

    int[] words() {
        return Arrays.copyOf(words, size);
    }

    private void begin(int opcode, int operandCount) {
        if (operandCount >= MAX_WORDS) {
            throw new IllegalArgumentException(
                    "opcode " + opcode + " cannot have " + operandCount + " operands");
        }
        reserve(operandCount + 1);
        words[size++] = (operandCount + 1) << 16 | opcode;
    }

    private void reserve(int more) {
        if (size + more > words.length) words = Arrays.copyOf(words, 2 * (size + more));
    }

    private void put(int[] source, int count) {
        System.arraycopy(source, 0, words, size, count);
        size += count;
    }
}
