/**
 * Writes random kernels whose results OpenCL C fully defines.
 *
 * <p>{@link dev.quern.fuzz.kernel.KernelGenerator} turns a seed into a {@link
 * dev.quern.fuzz.kernel.Sample}. Four rules keep it defined, and keep it so while parts of its
 * {@link dev.quern.fuzz.kernel.Code} are replaced or removed:
 *
 * <ul>
 *   <li>An expression has no effects and is safe for any operands.
 *   <li>Floats hold small whole numbers, so no result depends on fusing. Only a sum of products
 *       rounds, in steps that cannot be fused.
 *   <li>An index has a known bound. Buffers end at the largest, so an access too wide is seen.
 *   <li>A work-item writes only its own slots, or between two barriers, or by atomics that commute.
 * </ul>
 *
 * <p>Some kernels break the third on purpose, for launches in which a bad read gives zero.
 */
@NullMarked
package dev.quern.fuzz.kernel;

import org.jspecify.annotations.NullMarked;
