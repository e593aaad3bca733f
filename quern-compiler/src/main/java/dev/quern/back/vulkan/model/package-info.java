/**
 * What the Vulkan passes know beside the IR.
 *
 * <p>An operation that only Vulkan has is a call of a declared function, which {@link
 * dev.quern.back.vulkan.model.Shader} maps to an {@link dev.quern.back.vulkan.model.Intrinsic}. So
 * the shared passes and the verifier work at every stage. Descriptors and host values are made when
 * first needed, and get their numbers once all are known.
 */
@NullMarked
package dev.quern.back.vulkan.model;

import org.jspecify.annotations.NullMarked;
