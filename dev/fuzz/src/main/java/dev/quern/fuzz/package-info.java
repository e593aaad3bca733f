/**
 * Differential testing: generated kernels must give the same results on every device.
 *
 * <p>{@link dev.quern.fuzz.Judge} compares one kernel's results with the {@code debug} device's,
 * and {@link dev.quern.fuzz.Shrinker} cuts down a kernel that disagrees. {@link
 * dev.quern.fuzz.DifferentialCommand} runs a range of seeds in a process of its own, so that a
 * crash in native code costs one kernel and not the run.
 */
@NullMarked
package dev.quern.fuzz;

import org.jspecify.annotations.NullMarked;
