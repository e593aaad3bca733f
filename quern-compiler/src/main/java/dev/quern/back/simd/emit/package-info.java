/**
 * Turns a scalar kernel into code that runs work-groups, one work-item to a SIMD lane.
 *
 * <p>A <i>chunk</i> is the run of work-items that share one vector. {@link
 * dev.quern.back.simd.plan.Divergence} finds how each value varies over a chunk and where lanes
 * part and meet. {@link dev.quern.back.simd.emit.FunctionVectorizer} writes the code for one chunk,
 * with masks for divergent control flow and a bounds check on each access. {@link
 * dev.quern.back.simd.emit.GroupLoops} cuts that code at its barriers and loops over chunks and
 * groups.
 *
 * <p>One invariant shapes all of it: a block runs only while at least one lane is active. So
 * uniform loads, stores and branches stay scalar and need no mask.
 */
@NullMarked
package dev.quern.back.simd.emit;

import org.jspecify.annotations.NullMarked;
