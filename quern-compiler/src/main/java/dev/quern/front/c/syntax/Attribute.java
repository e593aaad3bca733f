package dev.quern.front.c.syntax;

import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A GNU attribute. Arguments are kept only for those whose meaning Quern uses.
 *
 * @param name without any surrounding double underscores
 * @param type the argument of {@code vec_type_hint}
 */
public record Attribute(
        String name, List<Expression> arguments, @Nullable TypeName type, Span span) {
    /** Stands for the {@code asm("symbol")} after a declarator, whose string is the argument. */
    public static final String ASM_LABEL = "asm label";

    /** The last attribute of this name, or null. */
    public static @Nullable Attribute find(List<Attribute> attributes, String name) {
        for (int i = attributes.size() - 1; i >= 0; i--) {
            if (attributes.get(i).name.equals(name)) return attributes.get(i);
        }
        return null;
    }
}
