package dev.quern.cli.data;

import org.jspecify.annotations.Nullable;

import java.util.Locale;

/** Enum constants as the words that users read and write. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** The constant with this name in any case, or null. */
    public static <E extends Enum<E>> @Nullable E find(E[] constants, String name) {
        for (E constant : constants) {
            if (constant.name().equalsIgnoreCase(name)) return constant;
        }
        return null;
    }
}
