/**
 * Separate compilation. {@code --compile-only} gives a module whose symbols have a {@link
 * dev.quern.ir.Linkage}; {@link dev.quern.front.link.ObjectFile} saves it, and {@link
 * dev.quern.front.link.ModuleLinker} joins several into a library or a program.
 */
@NullMarked
package dev.quern.front.link;

import org.jspecify.annotations.NullMarked;
