package dev.quern.driver.abi;

import java.util.Arrays;

/** Pairs of a name and a value that end with a zero name, as a host gave them. */
public final class PropertyList {
    public static final PropertyList NONE = new PropertyList(new long[0]);

    private final long[] words;

    private PropertyList(long[] words) {
        this.words = words;
    }

    /**
     * Reads a list, or a null pointer.
     *
     * @param status the error for a name that is not among {@code known}, or is there twice
     */
    public static PropertyList read(long address, int status, long... known) {
        if (address == 0) return NONE;
        var seen = new boolean[known.length];
        int length = 0;
        for (long name = Pointers.getWord(address, 0);
                name != 0;
                name = Pointers.getWord(address, length)) {
            int place = 0;
            while (place < known.length && known[place] != name) place++;
            if (place == known.length) throw Refusal.unknown(status, "property", name);
            Refusal.require(!seen[place], status, "a property is given twice");
            seen[place] = true;
            length += 2;
        }
        return new PropertyList(Arrays.copyOf(Pointers.getWords(address, length), length + 1));
    }

    public long get(long name, long otherwise) {
        for (int i = 0; i + 1 < words.length; i += 2) {
            if (words[i] == name) return words[i + 1];
        }
        return otherwise;
    }

    /** The list as it was given: no bytes at all for a null pointer. */
    public byte[] answer() {
        return Answer.words(words);
    }
}
