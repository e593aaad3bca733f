/** LLVM's C interface, reached with the foreign function API: IR text in, callable code out. */
@NullMarked
package dev.quern.cpu.jit;

import org.jspecify.annotations.NullMarked;
