package dev.quern.front.c.syntax;

import dev.quern.abi.AddressSpace;

import org.jspecify.annotations.Nullable;

/**
 * Type qualifiers as written.
 *
 * @param flags a set of the qualifiers of {@link QualType}
 */
public record Qualifiers(int flags, @Nullable AddressSpace space) {
    public static final Qualifiers NONE = new Qualifiers(0, null);
}
