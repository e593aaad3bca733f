package dev.quern.front.c.syntax;

import java.util.List;
import java.util.Set;

/**
 * A whole program.
 *
 * @param skippedNames identifiers in text that was skipped after a syntax error. It may have
 *     declared them, so they must not be reported as unknown.
 */
public record TranslationUnit(List<Declaration> declarations, Set<String> skippedNames) {}
