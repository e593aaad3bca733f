/** The dialect of LLVM IR that Intel's graphics compiler (IGC) reads and writes. */
@NullMarked
package dev.quern.intel.igc;

import org.jspecify.annotations.NullMarked;
