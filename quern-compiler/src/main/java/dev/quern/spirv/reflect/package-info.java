/**
 * Reads what a Vulkan SPIR-V module tells its host: the instructions of {@code
 * NonSemantic.ClspvReflection}, and Quern's additions to them.
 *
 * <p>{@link dev.quern.spirv.reflect.Reflection#read} takes any bytes, from Quern or from clspv, and
 * gives one {@link dev.quern.spirv.reflect.Entry} for each instruction, in module order. {@link
 * dev.quern.spirv.reflect.ReflectionOp} says which {@link dev.quern.spirv.reflect.Field}s each has.
 */
@NullMarked
package dev.quern.spirv.reflect;

import org.jspecify.annotations.NullMarked;
