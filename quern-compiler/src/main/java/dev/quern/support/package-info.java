/** Helpers that know nothing of OpenCL or of the IR. */
@NullMarked
package dev.quern.support;

import org.jspecify.annotations.NullMarked;
