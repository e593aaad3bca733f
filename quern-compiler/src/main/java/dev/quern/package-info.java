/** The way into the compiler: {@link dev.quern.Compiler} turns OpenCL C into IR. */
@NullMarked
package dev.quern;

import org.jspecify.annotations.NullMarked;
