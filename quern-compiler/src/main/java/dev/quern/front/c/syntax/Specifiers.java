package dev.quern.front.c.syntax;

import dev.quern.abi.Access;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The part of a declaration before its first declarator. */
public record Specifiers(
        Storage storage,
        TypeSpecifier type,
        Qualifiers qualifiers,
        @Nullable Access access,
        boolean inline,
        boolean kernel,
        List<Attribute> attributes,
        Span span) {

    /** A storage class. */
    public enum Storage {
        NONE,
        TYPEDEF,
        EXTERN,
        STATIC
    }

    /** A type specifier and nothing else. */
    public static Specifiers of(TypeSpecifier type, Span span) {
        return new Specifiers(
                Storage.NONE, type, Qualifiers.NONE, null, false, false, List.of(), span);
    }
}
