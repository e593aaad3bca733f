package dev.quern.front.c.lex;

import java.util.Arrays;

/**
 * Source text after trigraphs are replaced and continued lines are joined (C99 5.1.1.2), with a way
 * back to offsets in the source.
 */
final class LogicalText {
    private static final String TRIGRAPH_ENDS = "=(/)'<!>-";
    private static final String TRIGRAPH_MEANINGS = "#[\\]^{|}~";

    /** Zeros after the text, so that the lexer can look ahead without a bounds test. */
    private static final int PADDING = 4;

    final char[] chars;
    int length;

    /** From logical offset {@code cuts[i]} on, source offsets are greater by {@code shifts[i]}. */
    private int[] cuts = new int[8];

    private int[] shifts = new int[8];
    private int cutCount = 1;
    private int cursor;

    LogicalText(String text) {
        chars = new char[text.length() + PADDING];
        int copied = 0;
        int trigraph = text.indexOf("??");
        int backslash = text.indexOf('\\');
        while (trigraph >= 0 || backslash >= 0) {
            int at =
                    trigraph < 0 || (backslash >= 0 && backslash < trigraph) ? backslash : trigraph;
            copy(text, copied, at);
            copied = translate(text, at);
            if (trigraph >= 0 && trigraph < copied) trigraph = text.indexOf("??", copied);
            if (backslash >= 0 && backslash < copied) backslash = text.indexOf('\\', copied);
        }
        copy(text, copied, text.length());
    }

    private void copy(String text, int from, int to) {
        text.getChars(from, to, chars, length);
        length += to - from;
    }

    /** Translates what may be a trigraph or a splice, and returns the offset after it. */
    private int translate(String text, int at) {
        char c = text.charAt(at);
        int end = at + 1;
        if (c == '?' && at + 2 < text.length()) {
            int index = TRIGRAPH_ENDS.indexOf(text.charAt(at + 2));
            if (index >= 0) {
                c = TRIGRAPH_MEANINGS.charAt(index);
                end = at + 3;
            }
        }
        int nextLine = c == '\\' ? afterLineEnd(text, end) : -1;
        if (nextLine >= 0) {
            end = nextLine;
        } else {
            chars[length++] = c;
        }
        if (end > at + 1) cut(end - length);
        return end;
    }

    /** The start of the next line if only blanks remain on this one, else -1. */
    private static int afterLineEnd(String text, int from) {
        int at = from;
        while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) at++;
        return at < text.length() && text.charAt(at) == '\n' ? at + 1 : -1;
    }

    private void cut(int shift) {
        if (cutCount == cuts.length) {
            cuts = Arrays.copyOf(cuts, 2 * cutCount);
            shifts = Arrays.copyOf(shifts, 2 * cutCount);
        }
        cuts[cutCount] = length;
        shifts[cutCount++] = shift;
    }

    /** The source offset of a character. Successive calls must not go backwards. */
    int sourceOffset(int logical) {
        while (cursor + 1 < cutCount && cuts[cursor + 1] <= logical) cursor++;
        return logical + shifts[cursor];
    }
}
