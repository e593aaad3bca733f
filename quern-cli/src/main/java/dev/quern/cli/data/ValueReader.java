package dev.quern.cli.data;

import dev.quern.abi.DataLayout;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringTokenizer;

/**
 * Parses values that are written like C initialisers: numbers, with a pair of braces or brackets
 * round a vector, array or struct. As in C, a pair may be left out, and a union is its first
 * member.
 */
public final class ValueReader {
    static final String BYTES = "bytes:";

    private static final String OPENERS = "{[(";
    private static final String CLOSERS = "}])";

    private final List<String> tokens = new ArrayList<>();
    private int position;

    private ValueReader(String text) {
        var splitter = new StringTokenizer(text, OPENERS + CLOSERS + ", \t\r\n", true);
        while (splitter.hasMoreTokens()) {
            String token = splitter.nextToken();
            if (!token.isBlank()) tokens.add(token);
        }
    }

    /** The bytes of one value. A single number stands for every lane of a vector. */
    public static MemorySegment value(String text, DataLayout layout) {
        if (text.startsWith(BYTES)) return bytes(text.substring(BYTES.length()), layout.size());
        var reader = new ValueReader(text);
        MemorySegment memory = HostMemory.zeros(layout.size());
        if (reader.tokens.size() == 1 && layout instanceof DataLayout.Numeric vector) {
            long bits = Numbers.parse(reader.next(), vector.scalar());
            LayoutMembers.forEachScalar(
                    vector, 0, (type, offset) -> Numbers.write(memory, offset, type, bits));
        } else {
            reader.read(layout, memory, 0);
        }
        reader.expectEnd();
        return memory;
    }

    private static MemorySegment bytes(String digits, long size) {
        if (digits.length() != 2 * size || !digits.chars().allMatch(HexFormat::isHexDigit))
            throw new DataException(BYTES + " needs " + 2 * size + " hexadecimal digits");
        return HostMemory.zeros(size)
                .copyFrom(MemorySegment.ofArray(HexFormat.of().parseHex(digits)));
    }

    /** The bytes of a list of any length, such as {@code [1,2,3]}. */
    public static MemorySegment list(String text, DataLayout element) {
        var reader = new ValueReader(text);
        reader.expect("[");
        var elements = new ArrayList<MemorySegment>();
        while (!reader.accept("]")) {
            MemorySegment memory = MemorySegment.ofArray(new byte[Math.toIntExact(element.size())]);
            reader.read(element, memory, 0);
            elements.add(memory);
            if (!reader.accept(",") && !reader.peek().equals("]"))
                throw reader.expected("',' or ']'");
        }
        reader.expectEnd();
        MemorySegment all = HostMemory.zeros(elements.size() * element.size());
        for (int i = 0; i < elements.size(); i++)
            all.asSlice(i * element.size()).copyFrom(elements.get(i));
        return all;
    }

    private void read(DataLayout layout, MemorySegment memory, long offset) {
        if (layout instanceof DataLayout.Numeric(var type, int lanes) && lanes == 1) {
            if (peek().isEmpty() || (OPENERS + CLOSERS + ",").contains(peek()))
                throw expected("a number");
            Numbers.write(memory, offset, type, Numbers.parse(next(), type));
            return;
        }
        if (layout instanceof DataLayout.Opaque) {
            throw new DataException("the type has a part that cannot be written as numbers");
        }
        int bracket = peek().length() == 1 ? OPENERS.indexOf(peek()) : -1;
        if (bracket >= 0) position++;
        List<DataLayout.Field> members = LayoutMembers.members(layout);
        for (int i = 0; i < members.size(); i++) {
            if (i > 0 && !accept(","))
                throw expected(members.size() + " values separated by commas");
            read(members.get(i).layout(), memory, offset + members.get(i).offset());
        }
        if (bracket >= 0) expect(CLOSERS.substring(bracket, bracket + 1));
    }

    /** The next token, or the empty string at the end. */
    private String peek() {
        return position < tokens.size() ? tokens.get(position) : "";
    }

    private String next() {
        return tokens.get(position++);
    }

    private boolean accept(String token) {
        boolean found = peek().equals(token);
        if (found) position++;
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) throw expected("'" + token + "'");
    }

    private void expectEnd() {
        if (!peek().isEmpty()) throw expected("no more values");
    }

    private DataException expected(String what) {
        String found = peek().isEmpty() ? "the end" : "'" + peek() + "'";
        return new DataException("expected " + what + ", found " + found);
    }
}
