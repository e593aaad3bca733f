package dev.quern.ir.syntax;

import java.util.List;
import java.util.Map;

/** A metadata node as it was written. */
public sealed interface Metadata {
    /** {@code !7} */
    record Reference(String id) implements Metadata {}

    /** A string, a number or a word. */
    record Text(String value) implements Metadata {}

    /** {@code !{...}} */
    record Tuple(List<Metadata> items) implements Metadata {}

    /** Debug information such as {@code !DILocation(line: 1, ...)}. */
    record Fields(Map<String, Metadata> fields) implements Metadata {}
}
