package dev.quern.transform.lower.printf;

import dev.quern.eval.Arithmetic;
import dev.quern.ir.Type;

import java.util.Locale;

/** The text of one value under one conversion, as C defines it. */
final class Fields {
    private Fields() {}

    static String string(Conversion conversion, String text) {
        int precision = conversion.precision();
        boolean cut = precision != Conversion.NO_PRECISION && precision < text.length();
        return pad(conversion, "", cut ? text.substring(0, precision) : text, false);
    }

    /** One lane of an argument. A number of the wrong kind for the conversion is converted. */
    static String number(Conversion conversion, Type type, long bits) {
        if (conversion.letter() == 'p') return pad(conversion, "0x", Long.toHexString(bits), false);
        long whole = Arithmetic.signed(type.bits(), bits);
        double real = type.isFloat() ? Arithmetic.toReal(type.bits(), bits) : (double) whole;
        if (conversion.isFloat()) return cased(conversion, real(conversion, real));
        long value = type.isFloat() ? (long) real : whole;
        if (conversion.letter() == 'c') {
            return pad(conversion, "", String.valueOf((char) (value & 0xFF)), false);
        }
        boolean ownWidth = type.isVector() && type.isInteger();
        return cased(
                conversion,
                integer(conversion, ownWidth ? type.bits() : conversion.integerBits(), value));
    }

    private static String cased(Conversion conversion, String text) {
        return Character.isUpperCase(conversion.letter()) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private static String integer(Conversion conversion, int bits, long value) {
        long signed = Arithmetic.signed(bits, value);
        boolean negative = conversion.isSigned() && signed < 0;
        long magnitude = negative ? -signed : value & Arithmetic.mask(bits);
        int radix =
                switch (conversion.letter()) {
                    case 'o' -> 8;
                    case 'x', 'X' -> 16;
                    default -> 10;
                };
        boolean hasPrecision = conversion.precision() != Conversion.NO_PRECISION;
        String digits = magnitude == 0 ? "" : Long.toUnsignedString(magnitude, radix);
        int least = hasPrecision ? conversion.precision() : 1;
        if (radix == 8 && conversion.has('#')) least = Math.max(least, digits.length() + 1);
        String prefix = conversion.isSigned() ? sign(conversion, negative) : "";
        if (radix == 16 && conversion.has('#') && magnitude != 0) prefix = "0x";
        String body = "0".repeat(Math.max(0, least - digits.length())) + digits;
        return pad(conversion, prefix, body, !hasPrecision);
    }

    private static String real(Conversion conversion, double value) {
        // A NaN's sign differs from one machine to the next, and means nothing.
        if (Double.isNaN(value)) return pad(conversion, sign(conversion, false), "nan", false);
        String sign = sign(conversion, Double.doubleToRawLongBits(value) < 0);
        if (Double.isInfinite(value)) return pad(conversion, sign, "inf", false);
        var digits = new FloatDigits(Math.abs(value), conversion.precision(), conversion.has('#'));
        return switch (Character.toLowerCase(conversion.letter())) {
            case 'f' -> pad(conversion, sign, digits.fixed(), true);
            case 'e' -> pad(conversion, sign, digits.scientific(), true);
            case 'g' -> pad(conversion, sign, digits.general(), true);
            default -> pad(conversion, sign + "0x", digits.hexadecimal(), true);
        };
    }

    private static String sign(Conversion conversion, boolean negative) {
        if (negative) return "-";
        return conversion.has('+') ? "+" : conversion.has(' ') ? " " : "";
    }

    private static String pad(
            Conversion conversion, String prefix, String body, boolean takesZeros) {
        int missing = Math.max(0, conversion.width() - prefix.length() - body.length());
        if (conversion.has('-')) return prefix + body + " ".repeat(missing);
        if (conversion.has('0') && takesZeros) return prefix + "0".repeat(missing) + body;
        return " ".repeat(missing) + prefix + body;
    }
}
