package dev.quern.transform.lower.printf;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * A finite magnitude in each of printf's styles. The exact value is rounded to even, as in C;
 * Java's own formatter rounds the shortest decimal form upward.
 *
 * @param alternate whether the {@code #} flag keeps the point and any trailing zeros
 */
record FloatDigits(double magnitude, int precision, boolean alternate) {
    private static final int DEFAULT_PRECISION = 6;
    private static final int FRACTION_BITS = 52;
    private static final int FRACTION_DIGITS = FRACTION_BITS / 4;

    /** {@code %f} */
    String fixed() {
        return fixed(decimals());
    }

    private String fixed(int decimals) {
        BigDecimal rounded = new BigDecimal(magnitude).setScale(decimals, RoundingMode.HALF_EVEN);
        return rounded.toPlainString() + (decimals == 0 && alternate ? "." : "");
    }

    /** {@code %e} */
    String scientific() {
        BigDecimal rounded = significant(decimals() + 1);
        return mantissa(rounded, decimals()) + decimalExponent(rounded);
    }

    /** {@code %g} */
    String general() {
        int digits = Math.max(1, decimals());
        BigDecimal rounded = significant(digits);
        int exponent = exponentOf(rounded);
        if (exponent >= -4 && exponent < digits) return trimmed(fixed(digits - 1 - exponent));
        return trimmed(mantissa(rounded, digits - 1)) + decimalExponent(rounded);
    }

    /** {@code %a}, without the {@code 0x}. */
    String hexadecimal() {
        int exponent =
                magnitude == 0 ? 0 : Math.max(Math.getExponent(magnitude), Double.MIN_EXPONENT);
        boolean isExact = precision == Conversion.NO_PRECISION;
        int kept = isExact ? FRACTION_DIGITS : Math.min(precision, FRACTION_DIGITS);
        long units = (long) Math.rint(Math.scalb(magnitude, 4 * kept - exponent));
        String hex = Long.toHexString(units);
        String digits = "0".repeat(kept + 1 - hex.length()) + hex;
        String fraction = digits.substring(1);
        fraction = isExact ? withoutZeros(fraction) : fraction + "0".repeat(precision - kept);
        return withPoint(digits.charAt(0), fraction) + (exponent < 0 ? "p" : "p+") + exponent;
    }

    private int decimals() {
        return precision == Conversion.NO_PRECISION ? DEFAULT_PRECISION : precision;
    }

    private BigDecimal significant(int digits) {
        return new BigDecimal(magnitude, new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponentOf(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private String mantissa(BigDecimal rounded, int decimals) {
        String digits = rounded.unscaledValue().toString();
        String fraction = digits.substring(1) + "0".repeat(decimals + 1 - digits.length());
        return withPoint(digits.charAt(0), fraction);
    }

    private String withPoint(char first, String fraction) {
        return first + (fraction.isEmpty() && !alternate ? "" : ".") + fraction;
    }

    private static String decimalExponent(BigDecimal rounded) {
        int exponent = exponentOf(rounded);
        return (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private String trimmed(String number) {
        if (alternate || number.indexOf('.') < 0) return number;
        String shorter = withoutZeros(number);
        return shorter.endsWith(".") ? shorter.substring(0, shorter.length() - 1) : shorter;
    }

    private static String withoutZeros(String digits) {
        int end = digits.length();
        while (end > 0 && digits.charAt(end - 1) == '0') end--;
        return digits.substring(0, end);
    }
}
