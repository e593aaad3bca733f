/**
 * The IR as text, in LLVM's syntax.
 *
 * <p>{@link dev.quern.ir.text.IrPrinter} writes text that LLVM 19 and 20 accept, in full, for
 * export or in the reduced form that the JIT takes. {@link dev.quern.ir.text.IrReader} reads the
 * full form back with nothing lost. What LLVM has no syntax for is a call to a {@code quern.}
 * intrinsic, a {@code "quern-"} string attribute or {@code !quern.} metadata.
 *
 * <p>The reader works from the tree of {@link dev.quern.ir.syntax}, and takes more than the printer
 * writes: an aggregate or a very wide integer becomes several values.
 */
@NullMarked
package dev.quern.ir.text;

import org.jspecify.annotations.NullMarked;
