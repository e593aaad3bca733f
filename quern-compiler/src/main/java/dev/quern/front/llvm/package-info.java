/**
 * LLVM IR as a program's source.
 *
 * <p>{@link dev.quern.front.llvm.LlvmImport} brings what clang writes to the form that Quern's own
 * front end gives, so that no pass or back end can tell the two apart. {@link dev.quern.ir.text}
 * reads the text, and {@link dev.quern.front.normalize} has the rewrites.
 */
@NullMarked
package dev.quern.front.llvm;

import org.jspecify.annotations.NullMarked;
