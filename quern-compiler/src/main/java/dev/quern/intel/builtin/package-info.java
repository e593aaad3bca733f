/** The builtins and macros of Intel's sub-group and media extensions. */
@NullMarked
package dev.quern.intel.builtin;

import org.jspecify.annotations.NullMarked;
