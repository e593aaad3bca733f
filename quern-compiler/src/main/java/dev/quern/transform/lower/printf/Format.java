package dev.quern.transform.lower.printf;

import java.util.ArrayList;
import java.util.List;

/**
 * A parsed format.
 *
 * @param texts the text before each conversion, and then the text after the last
 * @param invalid the conversions that OpenCL C does not have, which stay in the texts as written
 */
record Format(List<String> texts, List<Conversion> conversions, List<String> invalid) {
    static Format parse(String format) {
        var parsed = new Format(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        var text = new StringBuilder();
        int at = 0;
        while (at < format.length()) {
            if (format.charAt(at) != '%' || format.startsWith("%%", at)) {
                text.append(format.charAt(at));
                at += format.charAt(at) == '%' ? 2 : 1;
                continue;
            }
            Conversion conversion = new Scanner(format, at).conversion();
            at += conversion.spelling().length();
            if (conversion.isValid()) {
                parsed.texts.add(text.toString());
                parsed.conversions.add(conversion);
                text.setLength(0);
            } else {
                parsed.invalid.add(conversion.spelling());
                text.append(conversion.spelling());
            }
        }
        parsed.texts.add(text.toString());
        return parsed;
    }

    /** Reads {@code % flags width .precision vN length letter}. */
    private static final class Scanner {
        private final String format;
        private final int start;
        private int at;

        Scanner(String format, int start) {
            this.format = format;
            this.start = start;
            this.at = start + 1;
        }

        Conversion conversion() {
            String flags = run("-+ #0");
            int width = number();
            int precision = accept('.') ? number() : Conversion.NO_PRECISION;
            int lanes = accept('v') ? number() : 1;
            String length = run("hlzjt");
            char letter =
                    at < format.length() && format.charAt(at) > ' ' ? format.charAt(at++) : ' ';
            return new Conversion(
                    format.substring(start, at), flags, width, precision, lanes, length, letter);
        }

        private boolean accept(char wanted) {
            if (at == format.length() || format.charAt(at) != wanted) return false;
            at++;
            return true;
        }

        private String run(String characters) {
            int first = at;
            while (at < format.length() && characters.indexOf(format.charAt(at)) >= 0) at++;
            return format.substring(first, at);
        }

        private int number() {
            String digits = run("0123456789");
            return digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt("0" + digits);
        }
    }
}
