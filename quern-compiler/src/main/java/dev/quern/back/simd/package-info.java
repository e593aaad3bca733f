/**
 * Turns a kernel into IR that runs whole work-groups on a CPU's vector units. It needs no LLVM.
 *
 * <p>{@link dev.quern.back.simd.SimdCompiler} holds the list of steps. Those in {@code prepare}
 * bring the scalar kernel into shape, {@code plan} decides on lanes and memory, and {@code emit}
 * writes the vector code for the processor that {@code isa} describes.
 */
@NullMarked
package dev.quern.back.simd;

import org.jspecify.annotations.NullMarked;
