/**
 * Writes SPIR-V modules, for any environment.
 *
 * <p>Opcodes and enumerants are the constants of LWJGL's {@code Spv} class. The Java compiler
 * copies their values, so that class is not needed at run time.
 *
 * <pre>{@code
 * var module = new SpirvModule(3, SpvAddressingModelLogical, model);
 * int uint = module.intType(32);
 * int sum = module.value(module.code(), SpvOpIAdd, uint, x, module.uint(1));
 * }</pre>
 */
@NullMarked
package dev.quern.back.spirv;

import org.jspecify.annotations.NullMarked;
