package dev.quern.transform.lower.printf;

import java.util.List;

/**
 * One conversion of a format, such as {@code %-8.3v4hlf}.
 *
 * @param lanes the number after {@code v}, or 1
 * @param length the length modifier, such as {@code hh}
 */
record Conversion(
        String spelling,
        String flags,
        int width,
        int precision,
        int lanes,
        String length,
        char letter) {
    static final int NO_PRECISION = -1;

    /** The largest width or precision. C asks for no more. */
    static final int MAX_FIELD = 4095;

    boolean isValid() {
        if (width > MAX_FIELD || precision > MAX_FIELD) return false;
        if (letter == 'c' || letter == 's' || letter == 'p') return lanes == 1 && length.isEmpty();
        return (isInteger() || isFloat())
                && List.of(1, 2, 3, 4, 8, 16).contains(lanes)
                && List.of("", "hh", "h", "hl", "l", "ll", "z", "j", "t").contains(length);
    }

    boolean isInteger() {
        return "diouxXc".indexOf(letter) >= 0;
    }

    boolean isFloat() {
        return "fFeEgGaA".indexOf(letter) >= 0;
    }

    boolean isSigned() {
        return letter == 'd' || letter == 'i';
    }

    boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    /** The width of the integer that the length modifier names. */
    int integerBits() {
        return switch (length) {
            case "hh" -> 8;
            case "h" -> 16;
            case "", "hl" -> 32;
            default -> 64;
        };
    }
}
