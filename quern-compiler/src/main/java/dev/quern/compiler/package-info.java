/**
 * Runs the compiler's stages in order: {@link dev.quern.compiler.Compiler} turns a program into IR,
 * and a {@link dev.quern.compiler.Backend} turns that into a file. Internal, since it deals in IR.
 */
@NullMarked
package dev.quern.compiler;

import org.jspecify.annotations.NullMarked;
