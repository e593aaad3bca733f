package dev.quern.cli.tune;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.syntax.UsageException;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * A size written in terms of names, such as {@code up(n / WORK, TILE)}. It has C's {@code + - * /
 * %} and parentheses, {@code min}, {@code max}, and {@code up}, which rounds up to a multiple.
 */
final class Formula {
    private static final Pattern TOKEN = Pattern.compile("\\w+|\\S");
    private static final int MOST_TOKENS = 1000;
    private static final List<String> FUNCTIONS = List.of("up", "min", "max");

    private final String text;
    private final List<String> tokens;
    private final ToLongFunction<String> names;
    private int next;

    private Formula(String text, ToLongFunction<String> names) {
        this.text = text;
        this.names = names;
        tokens = TOKEN.matcher(text).results().map(token -> token.group()).toList();
    }

    /**
     * The value of a formula.
     *
     * @throws UsageException if it is malformed
     * @throws DataException if it has no value for these names
     */
    static long evaluate(String text, ToLongFunction<String> names) {
        var formula = new Formula(text, names);
        if (formula.tokens.size() > MOST_TOKENS) throw formula.malformed("it is too long");
        try {
            long value = formula.sum();
            formula.expect("");
            return value;
        } catch (ArithmeticException _) {
            throw new DataException("'" + text + "' overflows or divides by zero");
        }
    }

    /** Splits at the commas that no bracket, quote or backslash protects. */
    static List<String> split(String list) {
        var items = new ArrayList<String>();
        var item = new StringBuilder();
        int depth = 0;
        char quote = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            if (c == '\\' && i + 1 < list.length()) {
                if (list.charAt(++i) != ',') item.append(c);
                item.append(list.charAt(i));
            } else if (c == ',' && depth == 0 && quote == 0) {
                items.add(item.toString().strip());
                item.setLength(0);
            } else {
                item.append(c);
                if (quote != 0) quote = c == quote ? 0 : quote;
                else if (c == '"' || c == '\'') quote = c;
                else if ("([{".indexOf(c) >= 0) depth++;
                else if (")]}".indexOf(c) >= 0) depth--;
            }
        }
        items.add(item.toString().strip());
        return items;
    }

    private long sum() {
        long value = product();
        while (true) {
            if (accept("+")) value = Math.addExact(value, product());
            else if (accept("-")) value = Math.subtractExact(value, product());
            else return value;
        }
    }

    private long product() {
        long value = operand();
        while (true) {
            if (accept("*")) value = Math.multiplyExact(value, operand());
            else if (accept("/")) value = Math.divideExact(value, operand());
            else if (accept("%")) value %= operand();
            else return value;
        }
    }

    private long operand() {
        if (accept("-")) return Math.negateExact(operand());
        if (accept("(")) {
            long value = sum();
            expect(")");
            return value;
        }
        String word = peek();
        if (!word.matches("\\w+")) throw malformed("a number or a name is missing");
        next++;
        if (Character.isDigit(word.charAt(0))) return number(word);
        return accept("(") ? call(word) : names.applyAsLong(word);
    }

    private long number(String word) {
        try {
            return Numbers.parseCount(word.replaceFirst("[uUlL]+$", ""), Long.MAX_VALUE);
        } catch (DataException e) {
            throw malformed(e.getMessage());
        }
    }

    private long call(String function) {
        if (!FUNCTIONS.contains(function))
            throw UsageException.unknown("function", function, FUNCTIONS);
        long a = sum();
        expect(",");
        long b = sum();
        expect(")");
        return switch (function) {
            case "min" -> Math.min(a, b);
            case "max" -> Math.max(a, b);
            default -> Math.multiplyExact(Math.ceilDiv(a, b), b);
        };
    }

    /** The next token, which is empty at the end. */
    private String peek() {
        return next < tokens.size() ? tokens.get(next) : "";
    }

    private boolean accept(String token) {
        if (!peek().equals(token)) return false;
        next++;
        return true;
    }

    private void expect(String token) {
        if (!accept(token))
            throw malformed(
                    token.isEmpty() ? "unexpected '" + peek() + "'" : "'" + token + "' is missing");
    }

    private UsageException malformed(String problem) {
        return new UsageException("'" + text + "' is no size: " + problem);
    }
}
