/**
 * The annotation processor for {@link dev.quern.runtime.KernelSource}. It finds the resource
 * ({@code Resources}), compiles it, and writes a class with a method for each kernel ({@code
 * KernelClass}) and a record for each struct, union and vector ({@code Records}).
 */
@NullMarked
package dev.quern.bindings;

import org.jspecify.annotations.NullMarked;
