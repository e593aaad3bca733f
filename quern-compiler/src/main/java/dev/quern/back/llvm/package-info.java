/** Writes a program as SPIR-style LLVM IR. */
@NullMarked
package dev.quern.back.llvm;

import org.jspecify.annotations.NullMarked;
