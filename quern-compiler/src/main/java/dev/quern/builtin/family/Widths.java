package dev.quern.builtin.family;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The lane counts that end the names of vector types and of builtins such as {@code vload4}. */
public final class Widths {
    public static final List<String> SUFFIXES = List.of("", "2", "3", "4", "8", "16");

    private Widths() {}

    /** A name without the digits at its end. */
    public static String stem(String name) {
        int end = name.length();
        while (end > 0 && Character.isDigit(name.charAt(end - 1))) end--;
        return name.substring(0, end);
    }

    /** The lanes that a name ends in: 1 if it has no digits, 0 if no vector has that many. */
    public static int lanes(String name) {
        String digits = name.substring(stem(name).length());
        if (digits.isEmpty()) return 1;
        return SUFFIXES.contains(digits) ? Integer.parseInt(digits) : 0;
    }

    /**
     * The type of a name such as {@code int} or {@code float4}, or null. There are no vectors of
     * bool.
     */
    public static @Nullable CType type(String name) {
        ScalarType scalar = ScalarType.named(stem(name));
        int lanes = lanes(name);
        return scalar == null || scalar == ScalarType.BOOL || lanes == 0
                ? null
                : scalar.withLanes(lanes);
    }
}
