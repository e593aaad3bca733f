package dev.quern.builtin;

import java.util.List;

/** A group of related builtins. */
public interface Family {
    /** The rows of a builtin, or none if the name is not of this family. */
    List<Row> rows(String name);

    /** Every name that has rows. Only suggestions and tests need the whole list. */
    List<String> names();

    /** The words of a text, for writing {@link #names} compactly. */
    static List<String> words(String text) {
        return List.of(text.strip().replace('\n', ' ').split(" "));
    }
}
