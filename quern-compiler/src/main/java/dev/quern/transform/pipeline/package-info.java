/** The lists of passes that targets share. */
@NullMarked
package dev.quern.transform.pipeline;

import org.jspecify.annotations.NullMarked;
