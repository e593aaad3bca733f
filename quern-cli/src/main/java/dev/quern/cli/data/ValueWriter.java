package dev.quern.cli.data;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** The inverse of {@link ValueReader#value}. */
public final class ValueWriter {
    private ValueWriter() {}

    /**
     * A value as numbers, or as its bytes if numbers would lose a bit: a NaN's payload, padding, or
     * the rest of a union.
     */
    public static String text(byte[] bytes, DataLayout layout) {
        MemorySegment value = MemorySegment.ofArray(bytes);
        String numbers = numbers(value, layout, 0);
        try {
            if (ValueReader.value(numbers, layout).mismatch(value) < 0) return numbers;
        } catch (DataException _) {
            // It has a part that is no number.
        }
        return ValueReader.BYTES + HexFormat.of().formatHex(bytes);
    }

    private static String numbers(MemorySegment value, DataLayout layout, long offset) {
        if (layout instanceof DataLayout.Numeric(ScalarType type, int lanes) && lanes == 1)
            return Numbers.format(Numbers.read(value, offset, type), type);
        return LayoutMembers.members(layout).stream()
                .map(member -> numbers(value, member.layout(), offset + member.offset()))
                .collect(Collectors.joining(",", "{", "}"));
    }
}
