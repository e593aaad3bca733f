/** What the generated code and the launcher agree on: the launch's facts and the memory layout. */
@NullMarked
package dev.quern.back.simd.plan;

import org.jspecify.annotations.NullMarked;
