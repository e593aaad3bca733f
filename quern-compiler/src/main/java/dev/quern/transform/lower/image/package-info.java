/** Specialises image calls on known formats, samplers and coordinates. */
@NullMarked
package dev.quern.transform.lower.image;

import org.jspecify.annotations.NullMarked;
