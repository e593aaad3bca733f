/** Long runs that show whether the runtime leaks, and what a launch costs. */
@NullMarked
package dev.quern.bench.endurance;

import org.jspecify.annotations.NullMarked;
