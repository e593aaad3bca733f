/**
 * Resolves names and types, enforces the rules of OpenCL C, and builds the typed tree.
 *
 * <p>{@link dev.quern.front.c.check.Checker} is the entry, and holds one checker for each part of
 * the language. Every node is made through {@code Folder}, so a constant expression is a literal by
 * the time anything asks. A faulty construct is reported once and gets the error type, which every
 * rule accepts silently. Where the specification leaves room, Quern follows clang.
 */
@NullMarked
package dev.quern.front.c.check;

import org.jspecify.annotations.NullMarked;
