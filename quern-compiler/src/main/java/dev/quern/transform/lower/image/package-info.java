/** Specialises image calls on known formats and samplers. */
@NullMarked
package dev.quern.transform.lower.image;

import org.jspecify.annotations.NullMarked;
