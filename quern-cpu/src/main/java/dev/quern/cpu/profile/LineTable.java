package dev.quern.cpu.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Runs an object's line number program (DWARF 4, section 6.2), which is what LLVM writes. */
final class LineTable {
    private static final String SECTION = ".debug_line";

    private static final int EXTENDED = 0;
    private static final int COPY = 1;
    private static final int ADVANCE_PC = 2;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int CONST_ADD_PC = 8;

    private static final int END_SEQUENCE = 1;
    private static final int SET_ADDRESS = 2;

    /** The unit's length, the version and the header's length. */
    private static final int PREAMBLE_BYTES = 10;

    private final ByteBuffer in;
    private final Map<Integer, Integer> addends;
    private final int instructionSize;
    private final int lineBase;
    private final int lineRange;
    private final int firstSpecial;
    private final byte[] operandCounts;
    private final List<String> files = new ArrayList<>();
    private final NavigableMap<Integer, SourceLine> rows = new TreeMap<>();
    private int address;
    private int file = 1;
    private int line = 1;

    /** The line that starts at each offset in the code. Code that has none continues the last. */
    static NavigableMap<Integer, SourceLine> of(ElfObject object) {
        if (!object.section(SECTION).hasRemaining()) return new TreeMap<>();
        var table = new LineTable(object);
        while (table.in.hasRemaining()) table.step();
        return table.rows;
    }

    private LineTable(ElfObject object) {
        in = object.section(SECTION).position(PREAMBLE_BYTES);
        addends = object.addends(SECTION);
        instructionSize = in.get();
        // Operations to an instruction, and whether rows start as statements.
        in.getShort();
        lineBase = in.get();
        lineRange = in.get();
        firstSpecial = in.get();
        operandCounts = new byte[firstSpecial - 1];
        in.get(operandCounts);
        var folders = new ArrayList<>(List.of(""));
        for (String name = string(); !name.isEmpty(); name = string())
            folders.add(name.endsWith("/") ? name : name + "/");
        for (String name = string(); !name.isEmpty(); name = string()) {
            files.add(folders.get(number(false)) + name);
            skipNumbers(2);
        }
    }

    private void step() {
        int opcode = Byte.toUnsignedInt(in.get());
        if (opcode >= firstSpecial) {
            advanceAs(opcode);
            line += lineBase + (opcode - firstSpecial) % lineRange;
            addRow();
            return;
        }
        switch (opcode) {
            case EXTENDED -> stepExtended();
            case COPY -> addRow();
            case ADVANCE_PC -> address += instructionSize * number(false);
            case ADVANCE_LINE -> line += number(true);
            case SET_FILE -> file = number(false);
            case CONST_ADD_PC -> advanceAs(0xFF);
            default -> skipNumbers(operandCounts[opcode - 1]);
        }
    }

    private void stepExtended() {
        int length = number(false);
        int end = in.position() + length;
        int opcode = in.get();
        if (opcode == SET_ADDRESS) address = addends.getOrDefault(in.position(), 0);
        if (opcode == END_SEQUENCE) file = line = 1;
        in.position(end);
    }

    private void advanceAs(int special) {
        address += instructionSize * ((special - firstSpecial) / lineRange);
    }

    private void addRow() {
        SourceLine place = SourceLine.ofRow(files.get(file - 1), line);
        if (place != null) rows.put(address, place);
    }

    private String string() {
        var bytes = new ByteArrayOutputStream();
        for (byte next = in.get(); next != 0; next = in.get()) bytes.write(next);
        return bytes.toString(UTF_8);
    }

    /** A number in LEB128. */
    private int number(boolean signed) {
        long value = 0;
        int shift = 0;
        byte next;
        do {
            next = in.get();
            value |= (next & 0x7FL) << shift;
            shift += 7;
        } while (next < 0);
        return (int) (signed && (next & 0x40) != 0 ? value | (-1L << shift) : value);
    }

    private void skipNumbers(int count) {
        for (int i = 0; i < count; i++) number(false);
    }
}
