/**
 * LLVM's text as a tree, including what Quern's IR cannot represent.
 *
 * <p>{@link dev.quern.ir.syntax.ModuleParser} takes every type and instruction of LLVM. It checks
 * that each local name is defined once and used with its own type, and no more. {@link
 * dev.quern.ir.text.IrReader} turns the tree into IR, and the IGC profile is checked on the tree
 * itself. Nodes carry their offsets in the source, for diagnostics.
 */
@NullMarked
package dev.quern.ir.syntax;

import org.jspecify.annotations.NullMarked;
