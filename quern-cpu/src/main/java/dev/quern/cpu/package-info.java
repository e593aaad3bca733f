/**
 * The {@code cpu} device. At each launch it picks a {@link dev.quern.back.simd.plan.Variant} of the
 * kernel, compiles that if it is new, and runs the work-groups on all cores.
 */
@NullMarked
package dev.quern.cpu;

import org.jspecify.annotations.NullMarked;
