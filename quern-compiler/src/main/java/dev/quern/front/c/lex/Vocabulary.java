package dev.quern.front.c.lex;

import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

/** What the lexers of one program share: a table of interned words, and a count of tokens. */
public final class Vocabulary {
    private @Nullable String[] words = new String[256];
    private int size;

    private long tokens;

    /** Counts towards the limit that stops a huge program, or a macro that grows exponentially. */
    public void count(int more, Span where, Diagnostics diagnostics) {
        tokens += more;
        if (tokens <= Limits.TOKENS) return;
        throw diagnostics.fatal(
                Diagnostic.error(
                        where.origin(),
                        "the program and its macros make more than " + Limits.TOKENS + " tokens"));
    }

    /** The string of some characters. Its hash is computed once, however often the word recurs. */
    String word(char[] text, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) hash = 31 * hash + text[i];
        int mask = words.length - 1;
        int slot = spread(hash) & mask;
        for (String known = words[slot]; known != null; known = words[slot]) {
            if (known.hashCode() == hash && spells(known, text, start, end)) return known;
            slot = (slot + 1) & mask;
        }
        String word = new String(text, start, end - start);
        words[slot] = word;
        if (++size * 2 > words.length) grow();
        return word;
    }

    /** Numbered names have consecutive hashes, which would pile up in neighbouring slots. */
    private static int spread(int hash) {
        return (hash * 0x9E3779B9) >>> 7;
    }

    private static boolean spells(String word, char[] text, int start, int end) {
        if (word.length() != end - start) return false;
        for (int i = start; i < end; i++) {
            if (word.charAt(i - start) != text[i]) return false;
        }
        return true;
    }

    private void grow() {
        @Nullable String[] old = words;
        words = new String[old.length * 4];
        int mask = words.length - 1;
        for (String word : old) {
            if (word == null) continue;
            int slot = spread(word.hashCode()) & mask;
            while (words[slot] != null) slot = (slot + 1) & mask;
            words[slot] = word;
        }
    }
}
