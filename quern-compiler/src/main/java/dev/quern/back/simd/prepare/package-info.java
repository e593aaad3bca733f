/** Scalar passes that specialise a kernel on a launch and give it the form the vectorizer takes. */
@NullMarked
package dev.quern.back.simd.prepare;

import org.jspecify.annotations.NullMarked;
