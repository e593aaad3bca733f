package dev.quern.fuzz.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Damages inputs a token at a time. Most changes keep a token's kind, so that unlike changes to
 * bytes they get past a parser and reach the checks behind it.
 */
final class Mutator {
    private static final Pattern TOKEN =
            Pattern.compile("\\s*(//[^\n]*|[%@!]?[\\w.]+|[-+*/%&|^<>=!]+|.)", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile(".{1,4}", Pattern.DOTALL);
    private static final List<String> NUMBERS =
            List.of(
                    "0",
                    "1",
                    "-1",
                    "3",
                    "17",
                    "64",
                    "65",
                    "129",
                    "65536",
                    "2147483647",
                    "2147483648",
                    "4294967296",
                    "9223372036854775807",
                    "18446744073709551615",
                    "1e400",
                    "0.5");

    private final List<List<String>> inputs = new ArrayList<>();
    private final SplittableRandom random;

    private final boolean inWords;

    /** With {@code inWords}, a token is four bytes, as in SPIR-V. */
    Mutator(List<byte[]> seeds, boolean inWords, long seed) {
        this.inWords = inWords;
        for (byte[] input : seeds) inputs.add(tokens(input));
        random = new SplittableRandom(seed);
    }

    private List<String> tokens(byte[] input) {
        return (inWords ? WORD : TOKEN)
                .matcher(new String(input, ISO_8859_1))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    byte[] next() {
        var tokens = new ArrayList<>(among(inputs));
        for (int i = random.nextInt(4); i >= 0 && !tokens.isEmpty(); i--) change(tokens);
        return String.join("", tokens).getBytes(ISO_8859_1);
    }

    private void change(List<String> tokens) {
        int at = random.nextInt(tokens.size());
        List<String> donor = random.nextBoolean() ? tokens : among(inputs);
        switch (random.nextInt(8)) {
            case 0 -> run(tokens, at).clear();
            case 1 -> tokens.addAll(at, List.copyOf(run(donor, random.nextInt(donor.size()))));
            default -> tokens.set(at, similar(tokens.get(at), donor));
        }
    }

    private List<String> run(List<String> tokens, int start) {
        return tokens.subList(start, Math.min(tokens.size(), start + random.nextInt(1, 5)));
    }

    private String similar(String token, List<String> donor) {
        if (inWords) return among(donor);
        if (kind(token) == '0') return " " + among(NUMBERS);
        String other = among(donor);
        for (int tries = 0; tries < 30 && kind(other) != kind(token); tries++) other = among(donor);
        return " " + other;
    }

    private static char kind(String token) {
        char first = token.isBlank() ? ' ' : token.strip().charAt(0);
        if (Character.isDigit(first)) return '0';
        if (Character.isJavaIdentifierStart(first)) return 'a';
        return "%@!".indexOf(first) >= 0 ? first : '+';
    }

    private <T> T among(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
