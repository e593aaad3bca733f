/**
 * The IR as text, in LLVM's syntax.
 *
 * <p>{@link dev.quern.ir.text.IrPrinter} writes text that LLVM 19 and 20 accept, either in full or
 * in the reduced form that the JIT takes. {@link dev.quern.ir.text.IrReader} reads the full form
 * back with nothing lost. What LLVM has no syntax for is a call to a {@code quern.} intrinsic, a
 * {@code "quern-"} string attribute or {@code !quern.} metadata.
 */
@NullMarked
package dev.quern.ir.text;

import org.jspecify.annotations.NullMarked;
