/**
 * Turns IR into SPIR-V for Vulkan.
 *
 * <p>{@link dev.quern.back.vulkan.VulkanCompiler} holds the list of passes. Those in {@code lower},
 * {@code memory} and {@code group} remove what Vulkan lacks, {@code flow} nests the control flow,
 * and {@code write} writes down what is left. They share the {@code model}.
 */
@NullMarked
package dev.quern.back.vulkan;

import org.jspecify.annotations.NullMarked;
