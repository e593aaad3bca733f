/**
 * LLVM's text as a tree, whether or not Quern's IR can say the same.
 *
 * <p>{@link dev.quern.ir.syntax.ModuleParser} takes every type and instruction of LLVM. It checks
 * that each local name is defined once and used with its own type, and no more. {@link
 * dev.quern.ir.text.IrReader} turns the tree into IR, and the IGC profile judges the tree itself.
 * Nodes carry their offsets in the source, for diagnostics.
 */
@NullMarked
package dev.quern.ir.syntax;

import org.jspecify.annotations.NullMarked;
