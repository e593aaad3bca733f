/** Edits and simplifies the control-flow graph. */
@NullMarked
package dev.quern.transform.flow;

import org.jspecify.annotations.NullMarked;
