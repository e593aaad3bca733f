/**
 * What the {@code vulkan} device does to a kernel's IR before the Vulkan target sees it.
 *
 * <p>{@link dev.quern.vulkan.lower.VariantLowering} takes a kernel and a {@link
 * dev.quern.vulkan.lower.Variant}, and gives an ordinary kernel with a few more arguments. So the
 * target knows nothing of timeouts, loop caps or software sampling, and its modules stay within the
 * ABI that other hosts speak.
 */
@NullMarked
package dev.quern.vulkan.lower;

import org.jspecify.annotations.NullMarked;
