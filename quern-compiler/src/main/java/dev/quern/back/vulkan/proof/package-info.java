/**
 * Proves what it can of a kernel from the facts of one launch, for a host that compiles when it
 * launches.
 *
 * <p>{@link dev.quern.back.vulkan.proof.ProveAccesses} marks the accesses that need no check or
 * clamp. It leaves a {@link dev.quern.back.vulkan.proof.LaunchProof}, which tells the host whether
 * a later launch may use the same module.
 */
@NullMarked
package dev.quern.back.vulkan.proof;

import org.jspecify.annotations.NullMarked;
