/**
 * SPIR-V with the {@code Kernel} capability as a program's source.
 *
 * <p>{@link dev.quern.front.spirv.SpirvImport} translates a module to the tree of {@link
 * dev.quern.ir.syntax}, as if clang had written it, and leaves the rest to {@link
 * dev.quern.front.llvm}. An instruction becomes LLVM's own where there is one, and otherwise a call
 * of an OpenCL C builtin. Only what a kernel or an exported symbol reaches is translated.
 *
 * <p>A node's offset is the index of its instruction, and a location's line is that plus one. The
 * translation checks what building the tree depends on; the IR's verifier checks the other types.
 */
@NullMarked
package dev.quern.front.spirv;

import org.jspecify.annotations.NullMarked;
