/** Scalar passes that specialise a kernel on a launch and give it the form the vectorizer takes. */
@NullMarked
package dev.quern.cpu.lower;

import org.jspecify.annotations.NullMarked;
