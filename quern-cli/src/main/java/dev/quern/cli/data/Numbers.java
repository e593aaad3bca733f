package dev.quern.cli.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.quern.abi.ScalarType;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Scalars between text and memory. A scalar travels as its bits in a {@code long}, sign-extended if
 * its type is a signed integer.
 */
public final class Numbers {
    /** Longer than the exact decimal form of any double, and short enough to parse at once. */
    private static final int LONGEST_TEXT = 2000;

    private Numbers() {}

    public static long read(MemorySegment memory, long offset, ScalarType type) {
        long bits =
                switch (type.size()) {
                    case 1 -> memory.get(JAVA_BYTE, offset);
                    case 2 -> memory.get(JAVA_SHORT_UNALIGNED, offset);
                    case 4 -> memory.get(JAVA_INT_UNALIGNED, offset);
                    default -> memory.get(JAVA_LONG_UNALIGNED, offset);
                };
        return narrow(bits, type);
    }

    public static void write(MemorySegment memory, long offset, ScalarType type, long bits) {
        switch (type.size()) {
            case 1 -> memory.set(JAVA_BYTE, offset, (byte) bits);
            case 2 -> memory.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            case 4 -> memory.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            default -> memory.set(JAVA_LONG_UNALIGNED, offset, bits);
        }
    }

    private static long narrow(long bits, ScalarType type) {
        int spare = Long.SIZE - 8 * type.size();
        return type.isSigned() ? bits << spare >> spare : bits << spare >>> spare;
    }

    /** Parses a value. A decimal integer must be in range; a hexadecimal one may be any bits. */
    public static long parse(String text, ScalarType type) {
        if (type.isFloat()) return parseFloat(text, type);
        BigInteger value = parseInteger(text);
        long bits = narrow(value.longValue(), type);
        boolean isPattern =
                isHex(text) && value.signum() > 0 && value.bitLength() <= 8 * type.size();
        boolean fits = isPattern || value.equals(toInteger(bits, type));
        if (!fits || (type == ScalarType.BOOL && bits > 1)) {
            throw new DataException(text + " is out of range for " + type.keyword());
        }
        return bits;
    }

    /** Parses a value. An integer of up to 64 bits is converted as a cast in C would. */
    public static long parseWrapping(String text, ScalarType type) {
        if (type.isFloat()) return parseFloat(text, type);
        BigInteger value = parseInteger(text);
        if (value.bitLength() > Long.SIZE) throw new DataException(text + " is over 64 bits");
        return narrow(value.longValue(), type);
    }

    /** Parses a count of things, from 0 to {@code most}. */
    public static long parseCount(String text, long most) {
        BigInteger value = parseInteger(text);
        if (value.signum() < 0 || value.compareTo(BigInteger.valueOf(most)) > 0) {
            throw new DataException(text + " is not between 0 and " + most);
        }
        return value.longValue();
    }

    /** Sizes such as {@code 640x480}, or one count. Each is at most {@code most}. */
    public static List<Long> parseSizes(String text, long most) {
        if (isHex(text)) return List.of(parseCount(text, most));
        var sizes = new ArrayList<Long>();
        for (String part : text.toLowerCase(Locale.ROOT).split("x", -1))
            sizes.add(parseCount(part, most));
        return sizes;
    }

    /** The elements in an array with these sizes, which the user wrote as {@code text}. */
    public static long product(List<Long> sizes, long most, String text) {
        long count = 1;
        for (long size : sizes) {
            if (size != 0 && count > most / size)
                throw new DataException(text + " has more than " + most + " elements");
            count *= size;
        }
        return count;
    }

    private static BigInteger parseInteger(String text) {
        boolean hex = isHex(text);
        String digits = unsigned(text).substring(hex ? 2 : 0);
        int radix = hex ? 16 : 10;
        boolean valid = !digits.isEmpty() && digits.length() <= LONGEST_TEXT;
        for (int i = 0; valid && i < digits.length(); i++) {
            valid = Character.digit(digits.charAt(i), radix) >= 0;
        }
        if (!valid) throw new DataException("'" + text + "' is not an integer");
        var magnitude = new BigInteger(digits, radix);
        return text.startsWith("-") ? magnitude.negate() : magnitude;
    }

    private static long parseFloat(String text, ScalarType type) {
        String lower = text.toLowerCase(Locale.ROOT);
        double sign = text.startsWith("-") ? -1 : 1;
        switch (unsigned(lower)) {
            case "inf", "infinity" -> {
                return fromDouble(sign * Double.POSITIVE_INFINITY, type);
            }
            case "nan" -> {
                long signBit = sign < 0 ? 1L << (8 * type.size() - 1) : 0;
                return fromDouble(Double.NaN, type) | signBit;
            }
            default -> {}
        }
        String literal = isHex(text) && !lower.contains("p") ? lower + "p0" : lower;
        try {
            if (type != ScalarType.FLOAT) return fromDouble(Double.parseDouble(literal), type);
            return narrow(Float.floatToRawIntBits(Float.parseFloat(literal)), type);
        } catch (NumberFormatException _) {
            throw new DataException("'" + text + "' is not a number");
        }
    }

    private static String unsigned(String text) {
        return text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
    }

    private static boolean isHex(String text) {
        return unsigned(text).regionMatches(true, 0, "0x", 0, 2);
    }

    /** The nearest value of a floating-point type. */
    public static long fromDouble(double value, ScalarType type) {
        return switch (type) {
            case HALF -> narrow(Float.floatToFloat16(roundToOdd(value)), type);
            case FLOAT -> narrow(Float.floatToRawIntBits((float) value), type);
            default -> Double.doubleToRawLongBits(value);
        };
    }

    /** Rounds so that a second rounding, to half, gives what a single one would. */
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        boolean isOdd = (Float.floatToRawIntBits(nearest) & 1) != 0;
        if (nearest == value || isOdd || Double.isNaN(value)) return nearest;
        return Math.nextAfter(nearest, value);
    }

    /** The value of a floating-point scalar. */
    public static double toDouble(long bits, ScalarType type) {
        return switch (type) {
            case HALF -> Float.float16ToFloat((short) bits);
            case FLOAT -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
    }

    /** The value of an integer scalar. */
    public static BigInteger toInteger(long bits, ScalarType type) {
        var value = BigInteger.valueOf(bits);
        return bits < 0 && !type.isSigned() ? value.add(BigInteger.ONE.shiftLeft(64)) : value;
    }

    /** Text that {@link #parse} turns back into the same value. */
    public static String format(long bits, ScalarType type) {
        if (!type.isFloat()) {
            return type.isSigned() ? Long.toString(bits) : Long.toUnsignedString(bits);
        }
        double value = toDouble(bits, type);
        if (Double.isNaN(value)) return "nan";
        if (Double.isInfinite(value)) return value < 0 ? "-inf" : "inf";
        String text =
                type == ScalarType.DOUBLE ? Double.toString(value) : Float.toString((float) value);
        return text.replace('E', 'e');
    }
}
