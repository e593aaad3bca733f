package dev.quern.intel.builtin;

import dev.quern.builtin.TypeSet;
import dev.quern.builtin.family.Widths;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** What the name of one of Intel's block reads and writes says, as in {@code read_us4}. */
record BlockTransfer(boolean isRead, ScalarType element, int lanes) {
    /** The start of the names of those that move a sub-group's row, in a buffer or an image. */
    static final String PREFIX = "intel_sub_group_block_";

    private static final List<String> ELEMENTS = List.of("_uc", "_us", "_ui", "_ul");

    /** The transfer that a name spells after a prefix, or null. The element may be left out. */
    static @Nullable BlockTransfer named(String name, String prefix) {
        boolean isRead = name.startsWith("read", prefix.length());
        String start = prefix + (isRead ? "read" : "write");
        if (!name.startsWith(start)) return null;
        String suffix = Widths.stem(name).substring(start.length());
        int size = ELEMENTS.indexOf(suffix.isEmpty() ? "_ui" : suffix);
        int lanes = Widths.lanes(name);
        if (size < 0 || lanes == 0 || lanes == 3 || (lanes == 16 && size > 1)) return null;
        return new BlockTransfer(isRead, ScalarType.integer(1 << size, false), lanes);
    }

    /** Every name that {@link #named} knows. */
    static List<String> names(String prefix) {
        var names = new ArrayList<String>();
        for (String verb : List.of("read", "write")) {
            for (String width : Widths.SUFFIXES) {
                names.add(prefix + verb + width);
                for (String element : ELEMENTS) names.add(prefix + verb + element + width);
            }
        }
        names.removeIf(name -> named(name, prefix) == null);
        return names;
    }

    /** The type of a work-item's share of the block. */
    TypeSet share() {
        return TypeSet.of(element).widths(lanes);
    }

    String extension() {
        return element == ScalarType.UINT
                ? IntelSubGroupFamily.EXTENSION
                : IntelSubGroupFamily.extensionFor(element);
    }
}
