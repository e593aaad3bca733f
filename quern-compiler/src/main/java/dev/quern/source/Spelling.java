package dev.quern.source;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds the name that a misspelt one was meant to be. */
public final class Spelling {
    /** Longer names get no suggestions, as comparing two takes quadratic time. */
    private static final int MAX_LENGTH = 100;

    private Spelling() {}

    /** The names in capitals that are one insertion, deletion, replacement or swap away. */
    public static List<String> neighbours(String name) {
        if (name.length() > MAX_LENGTH) return List.of();
        String word = name.toUpperCase(Locale.ROOT);
        var found = new ArrayList<String>();
        for (int i = 0; i <= word.length(); i++) {
            String head = word.substring(0, i);
            String tail = word.substring(Math.min(i + 1, word.length()));
            found.add(head + tail);
            if (!tail.isEmpty())
                found.add(head + tail.charAt(0) + word.charAt(i) + tail.substring(1));
            for (char letter : "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_".toCharArray()) {
                found.add(head + letter + tail);
                found.add(head + letter + word.substring(i));
            }
        }
        return found;
    }

    /**
     * The candidate fewest edits away, or null if each needs over a third of the name changed. Ties
     * go to the first in the alphabet, so the order of the candidates does not matter.
     */
    public static @Nullable String closest(String name, Iterable<String> candidates) {
        if (name.length() > MAX_LENGTH) return null;
        String best = null;
        int limit = name.length() / 3;
        for (String candidate : candidates) {
            if (candidate.equals(name) || Math.abs(candidate.length() - name.length()) > limit) {
                continue;
            }
            int distance = candidate.equalsIgnoreCase(name) ? 0 : distance(name, candidate);
            if (distance > limit) continue;
            if (best == null || distance < limit || candidate.compareTo(best) < 0) best = candidate;
            limit = distance;
        }
        return best;
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) cost[i][0] = i;
        for (int j = 0; j <= b.length(); j++) cost[0][j] = j;
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                char x = a.charAt(i - 1);
                char y = b.charAt(j - 1);
                int best = Math.min(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = Math.min(best, cost[i - 1][j - 1] + (x == y ? 0 : 1));
                if (i > 1 && j > 1 && x == b.charAt(j - 2) && y == a.charAt(i - 2)) {
                    best = Math.min(best, cost[i - 2][j - 2] + 1);
                }
                cost[i][j] = best;
            }
        }
        return cost[a.length()][b.length()];
    }
}
