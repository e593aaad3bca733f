package dev.quern.spirv.reflect;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One reflection instruction, with its operands looked up. An argument also has the fields of its
 * ArgumentInfo, and a kernel is named rather than referred to.
 *
 * @param argumentSizes for a printf format, the bytes of each argument
 */
public record Entry(
        ReflectionOp op,
        Map<Field, String> texts,
        Map<Field, Long> numbers,
        List<Long> argumentSizes) {
    public Entry {
        texts = inFieldOrder(texts);
        numbers = inFieldOrder(numbers);
        argumentSizes = List.copyOf(argumentSizes);
    }

    private static <V> Map<Field, V> inFieldOrder(Map<Field, V> values) {
        var copy = new EnumMap<Field, V>(Field.class);
        copy.putAll(values);
        return Collections.unmodifiableMap(copy);
    }

    public boolean has(Field field) {
        return texts.containsKey(field) || numbers.containsKey(field);
    }

    /** A text, or the empty string if the module leaves it out. */
    public String text(Field field) {
        return texts.getOrDefault(field, "");
    }

    /** A number that the entry {@link #has}. */
    public long number(Field field) {
        Long number = numbers.get(field);
        if (number == null) throw new IllegalArgumentException(op + " has no " + field);
        return number;
    }
}
