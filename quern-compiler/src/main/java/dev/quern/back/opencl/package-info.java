/**
 * Writes SPIR-V for OpenCL drivers, which have a builtin library and an optimiser of their own.
 *
 * <p>{@link dev.quern.back.opencl.OpenClCompiler} optimises a module and links only the builtins
 * for which {@code CallWriter} knows no instruction. {@code LegalizeForOpenCl} then rewrites what
 * SPIR-V cannot express, and {@code ModuleWriter} writes the rest one instruction at a time.
 *
 * <p>Memory has no type in the IR, so every pointer value is a pointer to bytes. It is cast where
 * it is loaded from, stored to or passed to a builtin.
 */
@NullMarked
package dev.quern.back.opencl;

import org.jspecify.annotations.NullMarked;
