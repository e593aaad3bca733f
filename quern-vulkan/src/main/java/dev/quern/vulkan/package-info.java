/**
 * The {@code vulkan} device.
 *
 * <p>A launch picks a variant of its kernel ({@code VulkanKernel}). The first launch of a variant
 * lowers it ({@link dev.quern.vulkan.lower}), compiles it to SPIR-V and reads the module's
 * reflection ({@code KernelModule}). From then on, the reflection alone says where each argument
 * goes ({@code Bindings}). The range is cut into dispatches that Vulkan can take ({@code
 * Dispatches}), and each is run through {@link dev.quern.vulkan.driver}.
 */
@NullMarked
package dev.quern.vulkan;

import org.jspecify.annotations.NullMarked;
