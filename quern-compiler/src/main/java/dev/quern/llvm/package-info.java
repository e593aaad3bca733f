/**
 * LLVM IR as a program's source and as a target.
 *
 * <p>{@link dev.quern.llvm.LlvmImport} brings what clang writes to the form that Quern's own front
 * end gives, so that no pass or back end can tell the two apart. {@link dev.quern.llvm.LlvmExport}
 * goes the other way. The text itself is the business of {@link dev.quern.ir.text}.
 */
@NullMarked
package dev.quern.llvm;

import org.jspecify.annotations.NullMarked;
