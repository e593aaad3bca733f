package dev.quern.cli.testfile;

import dev.quern.cli.data.DataException;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** The words of a value, taken one after another. Keywords match in either case. */
final class Words {
    private final List<String> words;
    private int position;

    Words(String text) {
        words = split(text);
    }

    static List<String> split(String text) {
        var words = new ArrayList<String>();
        for (var tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) {
            words.add(tokens.nextToken());
        }
        return words;
    }

    static boolean parseFlag(String word) {
        if (word.equals("1") || word.equalsIgnoreCase("true")) return true;
        if (word.equals("0") || word.equalsIgnoreCase("false")) return false;
        throw new DataException("expected true or false, found '" + word + "'");
    }

    boolean hasNext() {
        return position < words.size();
    }

    /** The next word, which is described as {@code what} if it is missing. */
    String next(String what) {
        if (!hasNext()) throw new DataException("the line ends where " + what + " should be");
        return words.get(position++);
    }

    /** Takes the next word if it is this keyword. */
    boolean accept(String keyword) {
        boolean found = hasNext() && words.get(position).equalsIgnoreCase(keyword);
        if (found) position++;
        return found;
    }

    /** Takes a keyword and the word after it from anywhere in the rest, and returns that word. */
    String extract(String keyword, String absent) {
        for (int i = position; i + 1 < words.size(); i++) {
            if (words.get(i).equalsIgnoreCase(keyword)) {
                words.remove(i);
                return words.remove(i);
            }
        }
        if (absent.isEmpty()) throw new DataException("the line lacks '" + keyword + " VALUE'");
        return absent;
    }

    /** The same, for a keyword that must be there. */
    String extract(String keyword) {
        return extract(keyword, "");
    }

    /** Takes the words before a keyword, or all the rest if it does not come. */
    List<String> until(String keyword) {
        int start = position;
        while (hasNext() && !words.get(position).equalsIgnoreCase(keyword)) position++;
        return List.copyOf(words.subList(start, position));
    }

    void expectEnd() {
        if (hasNext()) throw new DataException("unexpected '" + words.get(position) + "'");
    }
}
