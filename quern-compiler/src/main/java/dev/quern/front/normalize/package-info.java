/** Brings another compiler's IR to the form that Quern's own front end gives. */
@NullMarked
package dev.quern.front.normalize;

import org.jspecify.annotations.NullMarked;
