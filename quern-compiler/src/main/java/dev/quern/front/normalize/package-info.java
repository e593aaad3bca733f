/**
 * Normalises imported IR to the form that Quern's own front end gives: builtins under the table's
 * names, no LLVM intrinsics, only OpenCL C's integers and vectors, and the target's pointer width.
 */
@NullMarked
package dev.quern.front.normalize;

import org.jspecify.annotations.NullMarked;
