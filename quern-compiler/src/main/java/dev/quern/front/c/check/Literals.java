package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.StaticData;
import dev.quern.front.c.tree.Variable;
import dev.quern.options.Flag;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Gives constants and strings their values and types (C99 6.4.4 and 6.4.5). */
final class Literals {
    private final Checker checker;

    Literals(Checker checker) {
        this.checker = checker;
    }

    Expr number(String spelling, Span span) {
        String text = spelling.toLowerCase(Locale.ROOT);
        boolean hex = text.startsWith("0x");
        boolean floating = text.indexOf('.') >= 0 || text.indexOf(hex ? 'p' : 'e') >= 0;
        Expr value = floating ? floating(text, span) : integer(text, span);
        return value != null
                ? value
                : checker.error(span, "'" + spelling + "' is not a valid number");
    }

    private @Nullable Expr integer(String text, Span span) {
        int radix =
                text.startsWith("0x")
                        ? 16
                        : text.startsWith("0b") ? 2 : text.startsWith("0") ? 8 : 10;
        int start = radix == 16 || radix == 2 ? 2 : 0;
        int end = start;
        while (end < text.length() && Character.digit(text.charAt(end), radix) >= 0) end++;
        String suffix = text.substring(end);
        if (end == start || !isIntegerSuffix(suffix)) return null;
        long value;
        try {
            value = Long.parseUnsignedLong(text, start, end, radix);
        } catch (NumberFormatException overflow) {
            return checker.error(span, "this number does not fit in 64 bits");
        }
        return Folder.integer(value, integerType(value, suffix, radix == 10), span);
    }

    private static boolean isIntegerSuffix(String suffix) {
        return switch (suffix) {
            case "", "u", "l", "ul", "lu", "ll", "ull", "llu" -> true;
            default -> false;
        };
    }

    /** The first type that holds the value, of those that the suffix and the base allow. */
    private static ScalarType integerType(long value, String suffix, boolean decimal) {
        boolean unsigned = suffix.indexOf('u') >= 0;
        if (suffix.indexOf('l') < 0) {
            if (!unsigned && value >>> 31 == 0) return ScalarType.INT;
            if ((unsigned || !decimal) && value >>> 32 == 0) return ScalarType.UINT;
        }
        return unsigned || value < 0 ? ScalarType.ULONG : ScalarType.LONG;
    }

    private @Nullable Expr floating(String text, Span span) {
        char suffix = text.charAt(text.length() - 1);
        String digits =
                suffix == 'f' || suffix == 'h' ? text.substring(0, text.length() - 1) : text;
        // Java's parser has suffixes of its own, which must not get through.
        if (Character.isLetter(digits.charAt(digits.length() - 1))) {
            return suffix == 'l'
                    ? checker.error(span, "'long double' is reserved in OpenCL C")
                    : null;
        }
        ScalarType type =
                suffix == 'f'
                        ? ScalarType.FLOAT
                        : suffix == 'h' ? ScalarType.HALF : unsuffixedType();
        if (!checker.allowsValuesOf(type, span)) return new Expr.Invalid(span);
        try {
            double value =
                    type == ScalarType.FLOAT
                            ? Float.parseFloat(digits)
                            : Double.parseDouble(digits);
            if (Double.isInfinite(value))
                checker.diagnostics.warning(
                        Warning.LITERAL_RANGE, span, "this number is too large for '" + type + "'");
            return Folder.real(value, type, span);
        } catch (NumberFormatException malformed) {
            return null;
        }
    }

    private ScalarType unsuffixedType() {
        Dialect dialect = checker.dialect;
        boolean single =
                dialect.options().has(Flag.SINGLE_PRECISION_CONSTANT)
                        || !dialect.features().hasDouble();
        return single && !dialect.library() ? ScalarType.FLOAT : ScalarType.DOUBLE;
    }

    Expr character(String text, Span span) {
        var decoded = new ByteArrayOutputStream();
        if (!decode(text, span, decoded)) return new Expr.Invalid(span);
        byte[] bytes = decoded.toByteArray();
        if (bytes.length == 0) return checker.error(span, "a character constant cannot be empty");
        if (bytes.length == 1) return Folder.integer(bytes[0], ScalarType.INT, span);
        checker.diagnostics.warning(
                Warning.MULTICHAR, span, "this character constant has several bytes");
        long value = 0;
        for (byte b : bytes) value = (value << 8) | (b & 0xff);
        return Folder.integer(value, ScalarType.INT, span);
    }

    /** A string's bytes in UTF-8, without the final zero. */
    byte[] bytes(Expression.StringLiteral literal) {
        var decoded = new ByteArrayOutputStream();
        for (String piece : literal.pieces()) decode(piece, literal.span(), decoded);
        return decoded.toByteArray();
    }

    String text(Expression.StringLiteral literal) {
        return new String(bytes(literal), StandardCharsets.UTF_8);
    }

    /** The constant array that holds some bytes and a final zero. */
    static Place string(byte[] bytes, Span span) {
        var type =
                QualType.of(
                        new ArrayType(ScalarType.CHAR, bytes.length + 1L), AddressSpace.CONSTANT);
        var variable = new Variable("string", type, span);
        variable.setData(new StaticData(Arrays.copyOf(bytes, bytes.length + 1), List.of()));
        variable.markDefined();
        return new Place.Named(variable, span);
    }

    private boolean decode(String quoted, Span span, ByteArrayOutputStream out) {

        String text = quoted.substring(1, quoted.length() - 1);
        if (text.indexOf(0xFFFD) >= 0) {
            checker.error(
                    Diagnostic.error(span, "this text is not UTF-8")
                            .help("save the file as UTF-8, or write the bytes as \\x escapes"));
            return false;
        }
        int position = 0;
        while (position < text.length()) {
            int backslash = text.indexOf('\\', position);
            int end = backslash < 0 ? text.length() : backslash;
            out.writeBytes(text.substring(position, end).getBytes(StandardCharsets.UTF_8));
            position = backslash < 0 ? end : escape(text, backslash + 1, span, out);
            if (position < 0) {
                checker.error(span, "invalid escape sequence");
                return false;
            }
        }
        return true;
    }

    /** Decodes the escape after a backslash, and returns where it ends, or -1 if it is invalid. */
    private int escape(String text, int start, Span span, ByteArrayOutputStream out) {
        char kind = text.charAt(start);
        if (kind >= '0' && kind <= '7') return numericEscape(text, start, 8, 3, false, out);
        if (kind == 'x') return numericEscape(text, start + 1, 16, text.length(), false, out);
        if (kind == 'u' || kind == 'U')
            return numericEscape(text, start + 1, 16, kind == 'u' ? 4 : 8, true, out);
        int known = "abefnrtv\\'\"?".indexOf(kind);
        if (known < 0) {
            checker.diagnostics.warning(
                    Warning.UNKNOWN_ESCAPE, span, "unknown escape sequence '\\" + kind + "'");
            return start;
        }
        out.write("\007\b\033\f\n\r\t\013\\'\"?".charAt(known));
        return start + 1;
    }

    private static int numericEscape(
            String text,
            int start,
            int radix,
            int maxDigits,
            boolean unicode,
            ByteArrayOutputStream out) {
        int value = 0;
        int end = start;
        while (end < text.length()
                && end - start < maxDigits
                && Character.digit(text.charAt(end), radix) >= 0) {
            value = value * radix + Character.digit(text.charAt(end++), radix);
            if (value > (unicode ? Character.MAX_CODE_POINT : 0xff)) return -1;
        }
        if (end == start || (unicode && end - start < maxDigits)) return -1;
        if (unicode) {
            out.writeBytes(Character.toString(value).getBytes(StandardCharsets.UTF_8));
        } else {
            out.write(value);
        }
        return end;
    }
}
